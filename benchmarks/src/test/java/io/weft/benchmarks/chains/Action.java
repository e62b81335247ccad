package io.weft.benchmarks.chains;

/** What a query asks of a dataset. */
enum Action {
  COLLECT,
  COLLECT_PARTITIONS,
  TO_LOCAL_ITERATOR,
  TAKE,
  IS_EMPTY,
  COUNT,
  TAKE_ORDERED,
  TOP,
  MIN_AND_MAX,
  REDUCE,
  AGGREGATE,
  SUM,
  FOREACH,
  COUNT_BY_KEY,
  COUNT_BY_VALUE,
  COLLECT_AS_MAP,
  LOOKUP,
  HAS_PARTITIONER
}
