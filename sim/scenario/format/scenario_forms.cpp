#include "sim/scenario/format/format.hpp"

namespace firedrill::sim::forms {
namespace {

const Form kAccessRule{
    .what = "an access rule",
    .keys = {
        {"object", kText, "A catalog, a schema such as main.gold, a table or a path.", kRequired},
        {"principal", kText, "The name in a job's run_as.", kRequired},
        {"allowed", kFlag, "Whether the principal may use the object.", kRequired},
    }};

const Form kBundleChoices{
    .what = "bundle",
    .keys = {
        {"target", kText, "The target to deploy. Default: the bundle's default or only one."},
        {"variables", map_of(kAnything), "Values for ${var.NAME}, over the bundle's own."},
    }};

const Form kVariant{
    .what = "a variant",
    .also = {&kComputeKeys},
    .keys = {
        {"title", kText, "One line, shown above the report."},
        {"about", kText, "What this teaches, shown in the report."},
        {"program", kProgram,
         "Python that is given spark, F, dbutils and display. It is the task main of the job main."},
        {"data", map_of(kDataEntry), "Tables, by path or by a name such as main.sales.orders."},
        {"events", list_of(kEvent),
         "Faults and actions, each with at most one trigger. A variant's are added."},
        {"expect", list_of(kText), "Spark SQL booleans over the record, such as run.result = 'SUCCESS'."},
        {"jobs", kJobs, "Jobs by key, as under resources.jobs in a Databricks bundle."},
        {"seed", kInteger, "Of the data and all other randomness. Default 0."},
        {"start", kTimestamp, "Virtual time zero, in UTC. Default 2024-01-01 00:00:00."},
        {"until", kMoment, "How long schedules, triggers and 'every' keep firing: 14d, or a time."},
        {"scale", kInteger,
         "How many rows each generated row stands for. Default: the least power of ten that keeps each table "
         "to 2 million rows."},
        {"python_path", list_of(kText), "Folders of your own modules."},
        {"include", list_of(kText), "Files of a real bundle, read unchanged. Wildcards work."},
        {"bundle", kBundleChoices, "How the included bundle is deployed."},
        {"stand_ins", map_of(kStandIn), "By task_key, or \"*\" for each task whose code is not at hand."},
        {"access", list_of(kAccessRule), "Permissions that hold from the start."},
    }};

}  // namespace

const Form kScenario{.what = "the scenario",
                     .also = {&kVariant},
                     .keys =
                         {
                             {"extends", kText, "A drill or a file, which this one is merged over."},
                             {"variants", map_of(kVariant),
                              "Named changes, each merged over the scenario. null deletes a key."},
                             {"exercise", kExercise, "Questions about the run, for quiz, handout and grade."},
                         },
                     .guesses = {{"name", "title"},
                                 {"description", "about"},
                                 {"tables", "data"},
                                 {"code", "program"},
                                 {"faults", "events"}}};

}  // namespace firedrill::sim::forms
