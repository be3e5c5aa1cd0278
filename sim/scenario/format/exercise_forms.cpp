#include "sim/scenario/format/format.hpp"

namespace firedrill::sim::forms {
namespace {

const Form kAnswerChoice{
    .what = "a choice",
    .keys = {
        {"text", kText, "What the student reads.", kRequired},
        {"when", kText, "A Spark SQL boolean over the record. The choice is right if it holds.", kRequired},
        {"why", kText, "Shown once it is chosen."},
    }};

}  // namespace

const Form kValueQuestion{
    .keys = {
        {"answer", kText, "A Spark SQL expression over the record, such as error.line."},
        {"tolerance", kText, "How far off an answer may be: 5%, or an amount."},
        {"unit", unnamed(among({"bytes", "ms", "none"})), "Default: as the names in 'answer' end."},
    }};

const Form kChoiceQuestion{.keys = {
                               {"choices", map_of(kAnswerChoice), "At least two, by letter."},
                               {"multiple", kFlag, "Whether several may be right."},
                           }};

const Form kFixQuestion{
    .keys = {
        {"solution", kText, "A variant that must earn full marks."},
        {"may_change", list_of(kText), "What a fix may change, such as program or cluster.spark_conf."},
        {"may_do", list_of(kText), "The actions allowed in a fix's 'then' list, such as repair."},
        {"same_output", kText, "true for the original's output, or the name of a variant for its."},
        {"require", list_of(kText), "Expectations of the fixed run, which share the points."},
        {"false_fixes", map_of(kText),
         "Variants that must not earn full marks, each with words of the reason."},
    }};

const Form kQuestion{.what = "a question",
                     .also = {&kValueQuestion, &kChoiceQuestion, &kFixQuestion},
                     .keys = {
                         {"id", kText, "Its key under a submission's 'answers'.", kRequired},
                         {"ask", kText, "The question.", kRequired},
                         {"points", kNumber, "Default 1."},
                         {"why", kText, "Shown once it is answered."},
                     }};

const Form kVaryRule{.what = "what varies",
                     .example = "{between: [LOW, HIGH]} or {choice: [A, B]}",
                     .keys = {
                         {"between", list_of(kInteger), "[LOW, HIGH]: whole numbers, both included.", kKind},
                         {"choice", list_of(kText), "One of these.", kKind},
                     }};

const Form kExercise{
    .what = "the exercise",
    .keys = {
        {"ticket", kText, "The complaint that the student starts from."},
        {"hints", list_of(kText), "Given one at a time."},
        {"vary", map_of(kVaryRule), "Figures that are drawn for each student, and used as ${vary.NAME}."},
        {"questions", list_of(kQuestion), "Each has an 'answer', 'choices' or a 'solution'."},
    }};

}  // namespace firedrill::sim::forms
