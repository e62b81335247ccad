package io.weft.plan;

import io.weft.Pair;
import java.util.List;

/**
 * What each task of a stage does.
 *
 * @param steps inputs come before the steps that read them, and the terminal step is last
 * @param partitions for each task, the partition of the terminal step that it computes
 * @param memoryShares into how many equal budgets a task's memory is cut. Budgets decide when
 *     operators spill, and so the order of their output, so they never depend on other tasks.
 * @param compress whether stored output is worth compressing
 * @param hadoop what the program has set in its Hadoop configuration
 */
public record StagePlan(
    List<Step> steps,
    int[] partitions,
    int memoryShares,
    boolean compress,
    List<Pair<String, String>> hadoop) {
  /**
   * One operator.
   *
   * @param dataset the id of its node in the lineage graph
   * @param inputs positions in the list of steps
   * @param operator serialized by itself, so that each step has its own copy of an accumulator
   */
  public record Step(int dataset, String site, int[] inputs, byte[] operator) {}
}
