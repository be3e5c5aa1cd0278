#include "engine/base/settings.hpp"

#include <unordered_map>

namespace firedrill {
namespace {

using enum Setting::Kind;

constexpr Setting kSettings[] = {
    // The application and its machines.
    {"spark.app.name", Text, "pyspark-shell"},
    {"spark.app.id", Text},
    {"spark.master", Text},
    {"spark.default.parallelism", Count},
    {"spark.driver.cores", Count, "1"},
    {"spark.driver.memory", Mebibytes, "1g"},
    {"spark.driver.maxResultSize", Size, "1g"},
    {"spark.executor.cores", Count},
    {"spark.executor.instances", Integer},
    {"spark.executor.memory", Mebibytes, "1g"},
    {"spark.executor.memoryOverhead", Mebibytes},
    {"spark.executor.memoryOverheadFactor", Number, "0.1"},
    {"spark.executor.pyspark.memory", Mebibytes},
    {"spark.memory.fraction", Number, "0.6"},
    {"spark.memory.storageFraction", Number, "0.5"},
    // Scheduling and failure.
    {"spark.task.cpus", Count, "1"},
    {"spark.task.maxFailures", Count, "4"},
    {"spark.stage.maxConsecutiveAttempts", Count, "4"},
    {"spark.executor.heartbeatInterval", Milliseconds, "10s"},
    {"spark.network.timeout", Seconds, "120s"},
    {"spark.network.timeoutInterval", Milliseconds, "60s"},
    {"spark.speculation", Flag, "false"},
    {"spark.speculation.interval", Milliseconds, "100ms"},
    {"spark.speculation.minTaskRuntime", Milliseconds, "100ms"},
    {"spark.speculation.multiplier", Number, "3.0"},
    {"spark.speculation.quantile", Number, "0.9"},
    {"spark.dynamicAllocation.enabled", Flag, "false"},
    {"spark.dynamicAllocation.minExecutors", Integer, "0"},
    {"spark.dynamicAllocation.maxExecutors", Integer, "2147483647"},
    {"spark.dynamicAllocation.schedulerBacklogTimeout", Seconds, "1s"},
    {"spark.dynamicAllocation.executorIdleTimeout", Seconds, "60s"},
    // Shuffles.
    {"spark.shuffle.compress", Flag, "true"},
    {"spark.shuffle.sort.bypassMergeThreshold", Integer, "200"},
    {"spark.shuffle.accurateBlockThreshold", Size, "100m"},
    {"spark.shuffle.minNumPartitionsToHighlyCompress", Count, "2000"},
    {"spark.shuffle.service.enabled", Flag, "false"},
    {"spark.shuffle.io.maxRetries", Integer, "3"},
    {"spark.shuffle.io.retryWait", Seconds, "5s"},
    {"spark.sql.shuffle.partitions", Count, "200"},
    {"spark.sql.execution.sortBeforeRepartition", Flag, "true"},
    {"spark.sql.execution.rangeExchange.sampleSizePerPartition", Count, "100"},
    {"spark.sql.exchange.reuse", Flag, "true"},
    // What a query means.
    {"spark.sql.ansi.enabled", Flag, "true"},
    {"spark.sql.caseSensitive", Flag, "false"},
    {"spark.sql.session.timeZone", Text, "UTC"},
    {"spark.sql.mapKeyDedupPolicy", Choice, "EXCEPTION", "EXCEPTION,LAST_WIN"},
    {"spark.sql.crossJoin.enabled", Flag, "true"},
    {"spark.sql.pivotMaxValues", Count, "10000"},
    {"spark.sql.warehouse.dir", Text, "spark-warehouse"},
    {"spark.sql.execution.arrow.pyspark.enabled", Flag, "false"},
    {"spark.sql.execution.arrow.maxRecordsPerBatch", Integer, "10000"},
    {"spark.sql.repl.eagerEval.enabled", Flag, "false"},
    {"spark.sql.ansi.doubleQuotedIdentifiers", Fixed, "false"},
    {"spark.sql.ansi.enforceReservedKeywords", Fixed, "false"},
    {"spark.sql.binaryOutputStyle", Fixed, "HEX_DISCRETE"},
    {"spark.sql.decimalOperations.allowPrecisionLoss", Fixed, "true"},
    {"spark.sql.execution.pythonUDF.arrow.enabled", Fixed, "false"},
    {"spark.sql.function.concatBinaryAsString", Fixed, "false"},
    {"spark.sql.groupByAliases", Fixed, "true"},
    {"spark.sql.groupByOrdinal", Fixed, "true"},
    {"spark.sql.legacy.sizeOfNull", Fixed, "true"},
    {"spark.sql.legacy.timeParserPolicy", Fixed, "CORRECTED"},
    {"spark.sql.orderByOrdinal", Fixed, "true"},
    {"spark.sql.parser.escapedStringLiterals", Fixed, "false"},
    {"spark.sql.parser.quotedRegexColumnNames", Fixed, "false"},
    {"spark.sql.retainGroupColumns", Fixed, "true"},
    {"spark.sql.storeAssignmentPolicy", Fixed, "ANSI"},
    {"spark.sql.timestampType", Fixed, "TIMESTAMP_LTZ"},
    // Files.
    {"spark.sql.sources.default", Text, "parquet"},
    {"spark.sql.sources.partitionOverwriteMode", Choice, "STATIC", "STATIC,DYNAMIC"},
    {"spark.sql.sources.partitionColumnTypeInference.enabled", Flag, "true"},
    {"spark.sql.sources.parallelPartitionDiscovery.threshold", Integer, "32"},
    {"spark.sql.sources.parallelPartitionDiscovery.parallelism", Count, "10000"},
    {"spark.sql.sources.fileCompressionFactor", Number, "1.0"},
    {"spark.sql.columnNameOfCorruptRecord", Text, "_corrupt_record"},
    {"spark.sql.files.maxPartitionBytes", Size, "134217728b"},
    {"spark.sql.files.openCostInBytes", Size, "4194304b"},
    {"spark.sql.files.minPartitionNum", Count},
    {"spark.sql.files.maxPartitionNum", Count},
    {"spark.sql.files.maxRecordsPerFile", Integer, "0"},
    {"spark.sql.files.ignoreCorruptFiles", Flag, "false"},
    {"spark.sql.files.ignoreMissingFiles", Flag, "false"},
    {"spark.sql.parquet.binaryAsString", Flag, "false"},
    {"spark.sql.parquet.compression.codec", Text, "snappy"},
    {"spark.sql.parquet.filterPushdown", Flag, "true"},
    {"spark.sql.parquet.inferTimestampNTZ.enabled", Flag, "true"},
    {"spark.sql.parquet.int96AsTimestamp", Fixed, "true"},
    {"spark.sql.parquet.fieldId.read.enabled", Fixed, "false"},
    {"spark.sql.parquet.mergeSchema", Flag, "false"},
    {"spark.sql.legacy.parquet.nanosAsLong", Flag, "false"},
    {"spark.sql.csv.parser.columnPruning.enabled", Flag, "true"},
    {"spark.sql.jsonGenerator.ignoreNullFields", Flag, "true"},
    {"spark.sql.json.enablePartialResults", Fixed, "true"},
    // Planning.
    {"spark.sql.autoBroadcastJoinThreshold", Size, "10485760b"},
    {"spark.sql.broadcastTimeout", Seconds, "300"},
    {"spark.sql.maxBroadcastTableSize", Size, "8589934592b"},
    {"spark.sql.join.preferSortMergeJoin", Flag, "true"},
    {"spark.sql.shuffledHashJoinFactor", Count, "3"},
    {"spark.sql.leafNodeDefaultParallelism", Count},
    {"spark.sql.maxSinglePartitionBytes", Size, "134217728b"},
    {"spark.sql.requireAllClusterKeysForCoPartition", Flag, "true"},
    {"spark.sql.requireAllClusterKeysForDistribution", Flag, "false"},
    {"spark.sql.unionOutputPartitioning", Flag, "true"},
    {"spark.sql.limit.initialNumPartitions", Count, "1"},
    {"spark.sql.limit.scaleUpFactor", Count, "4"},
    {"spark.sql.execution.topKSortFallbackThreshold", Integer, "2147483632"},
    {"spark.sql.execution.useObjectHashAggregateExec", Flag, "true"},
    {"spark.sql.objectHashAggregate.sortBased.fallbackThreshold", Integer, "128"},
    {"spark.sql.constraintPropagation.enabled", Flag, "true"},
    {"spark.sql.optimizer.dynamicPartitionPruning.enabled", Flag, "true"},
    {"spark.sql.optimizer.excludedRules", Text},
    {"spark.sql.optimizer.windowGroupLimitThreshold", Integer, "1000"},
    {"spark.sql.inMemoryColumnarStorage.batchSize", Count, "10000"},
    // Adaptive execution.
    {"spark.sql.adaptive.enabled", Flag, "true"},
    {"spark.sql.adaptive.advisoryPartitionSizeInBytes", Size, "67108864b"},
    {"spark.sql.adaptive.autoBroadcastJoinThreshold", Size},
    {"spark.sql.adaptive.coalescePartitions.enabled", Flag, "true"},
    {"spark.sql.adaptive.coalescePartitions.initialPartitionNum", Count},
    {"spark.sql.adaptive.coalescePartitions.minPartitionNum", Count},
    {"spark.sql.adaptive.coalescePartitions.minPartitionSize", Size, "1MB"},
    {"spark.sql.adaptive.coalescePartitions.parallelismFirst", Flag, "true"},
    {"spark.sql.adaptive.forceOptimizeSkewedJoin", Flag, "false"},
    {"spark.sql.adaptive.localShuffleReader.enabled", Flag, "true"},
    {"spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold", Size, "0b"},
    {"spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin", Number, "0.2"},
    {"spark.sql.adaptive.optimizeSkewsInRebalancePartitions.enabled", Flag, "true"},
    {"spark.sql.adaptive.rebalancePartitionsSmallPartitionFactor", Number, "0.2"},
    {"spark.sql.adaptive.skewJoin.enabled", Flag, "true"},
    {"spark.sql.adaptive.skewJoin.skewedPartitionFactor", Number, "5.0"},
    {"spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", Size, "256MB"},
};

}  // namespace

const Setting* find_setting(std::string_view key) {
  static const auto by_key = [] {
    std::unordered_map<std::string_view, const Setting*> index;
    for (const Setting& setting : kSettings) index.emplace(setting.key, &setting);
    return index;
  }();
  const auto found = by_key.find(key);
  return found == by_key.end() ? nullptr : found->second;
}

}  // namespace firedrill
