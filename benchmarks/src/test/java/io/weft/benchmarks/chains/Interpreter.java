package io.weft.benchmarks.chains;

import java.util.List;

/** Runs chains on an engine whose datasets are of type {@code D}. */
interface Interpreter<D> {
  /** Returns the dataset that {@code step} makes of those of the steps before it. */
  D apply(Step step, List<D> earlier);

  /** Returns the answer as a list of values, which are compared by their text. */
  List<?> answer(Query query, D dataset);
}
