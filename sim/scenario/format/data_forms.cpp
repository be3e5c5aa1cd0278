#include "sim/scenario/format/format.hpp"

namespace firedrill::sim::forms {
namespace {

const Form kBellCurve{.what = "'normal'",
                      .keys = {
                          {"mean", kNumber, "The middle of the curve."},
                          {"stddev", kNumber, "The standard deviation."},
                      }};

const Form kReference{.what = "'references'",
                      .example = "{data: s3://crm/customers/, column: id}",
                      .keys = {
                          {"data", kText, "A key under 'data'."},
                          {"column", kText, "One of its columns."},
                      }};

const Form kPerDay{.what = "per_day",
                   .keys = {
                       {"rows", kInteger, "Rows in each day, at full size."},
                       {"jitter", kShare, "The share by which a day's rows may differ."},
                       {"files", kInteger, "Files in each day."},
                       {"days_before", kInteger, "How many days before 'start' have a partition already."},
                   }};

}  // namespace

const Form kColumn{
    .what = "a column",
    .example = "{type: int, between: [1, 9]} or {type: string, length: 12}",
    .keys = {
        {"sequence", kInteger, "Counts up from this number.", kKind},
        {"choice", unnamed({.items = &kText, .values = &kNumber}),
         "One of a list, or of a map from values to weights.", kKind},
        {"between", list_of(kText), "[least, most]: numbers, dates or timestamps, both included.", kKind},
        {"dates", list_of(kText), "[first, last]: dates or timestamps, both included.", kKind},
        {"references", kReference, "A foreign key: that column's value in a random row.", kKind},
        {"normal", kBellCurve, "Numbers on a bell curve.", kKind},
        {"length", unnamed({.scalar = yaml::Scalar::Integer, .items = &kInteger}),
         "Random text of this length, or of [shortest, longest].", kKind},
        {"sql", kText, "A deterministic expression over the columns above.", kKind},
        {"value", kText, "A constant, which may be null.", kKind},
        {"type", kText, "A Spark type. Inside braces, quote one with a comma: \"decimal(9,2)\"."},
        {"nulls", kShare, "The share of rows that are NULL."},
        {"zipf", kNumber, "Makes the first values the most frequent, with this exponent."},
    }};

const Form kDataEntry{
    .what = "a data entry",
    .example = "{rows: 1e6, columns: {id: {sequence: 1}}} or {from: ./events}",
    .keys = {
        {"rows", kInteger,
         "Rows at full size, such as 2_000_000 or 2e6. Beside 'from', it scales the sample up."},
        {"files", kInteger, "How many Parquet files. Default: about 128 MiB each."},
        {"columns", map_of(kColumn), "By name: how each column's values are made."},
        {"from", kText, "A file or folder of your own, in any format. It is only read."},
        {"per_day", kPerDay, "In place of 'rows': a date= partition for each virtual day."},
    }};

}  // namespace firedrill::sim::forms
