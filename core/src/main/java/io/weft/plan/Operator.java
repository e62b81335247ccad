package io.weft.plan;

import io.weft.Partitioner;
import io.weft.event.TaskId;
import io.weft.function.Function;
import io.weft.function.Function2;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one step of a stage does to its inputs. */
public sealed interface Operator extends Serializable {
  /** A partition of the input with the given position among a step's inputs. */
  record InputPartition(int input, int partition) {}

  /** Returns what {@code partition} is computed from, for a step with {@code inputs} inputs. */
  default List<InputPartition> inputsOf(int partition, int inputs) {
    List<InputPartition> result = new ArrayList<>(inputs);
    for (int input = 0; input < inputs; input++) {
      result.add(new InputPartition(input, partition));
    }
    return result;
  }

  /** Returns how many shares of a task's memory the operator holds. */
  default int memoryShares() {
    return 0;
  }

  /** An operator that treats each record by itself, so that it can run on a sample of them. */
  sealed interface PerRecord extends Operator {}

  /** An operator that holds many records, and spills those that don't fit. */
  sealed interface Holding extends Operator {
    @Override
    default int memoryShares() {
      return 1;
    }
  }

  /** The last step of a stage. */
  sealed interface Terminal extends Operator {}

  /** Gives the lines of the task's file ranges. */
  record ReadText() implements Operator {}

  /** Gives the records that came with the task. */
  record ReadCollection() implements Operator {}

  /** Gives what {@link WriteCache} stored in another stage. */
  record ReadCache(int stage) implements Operator {}

  /** Gives one partition of what all tasks of another stage stored with {@link WriteShuffle}. */
  record ReadShuffle(int stage) implements Operator {}

  record Transform(Function<?, ?> function) implements PerRecord {}

  record Filter(Function<?, Boolean> predicate) implements PerRecord {}

  record FlatMap(Function<?, ? extends Iterator<?>> function) implements PerRecord {}

  /** Gives records that nothing else refers to, so that the next step may keep or change them. */
  record Copy() implements PerRecord {}

  /** Calls a function with the partition's index and its records. */
  record MapPartitions(Function2<Integer, ? extends Iterator<?>, ? extends Iterator<?>> function)
      implements Operator {}

  /** Gives one pair of key and combiner for each key. */
  record Combine(Aggregator aggregator) implements Holding {}

  /** Gives one pair of key and values for each key. */
  record GroupByKey() implements Holding {}

  /**
   * Gives (key, (left, right)) for each two records of its two inputs that have the same key. A
   * record with no match, on a side that is kept, is given with null.
   */
  record Join(boolean keepsLeft, boolean keepsRight) implements Holding {}

  /** Sorts pairs by key, keeping the order of equal ones. */
  record Sort(KeyOrder order) implements Holding {}

  /**
   * Stores pairs in the partitions of {@code partitioner}.
   *
   * @param aggregator if present, values are stored as combiners
   * @param grouped whether the keys will be compared for equality
   */
  record WriteShuffle(Partitioner partitioner, @Nullable Aggregator aggregator, boolean grouped)
      implements Terminal {
    @Override
    public int memoryShares() {
      return aggregator == null ? 1 : 2;
    }
  }

  record WriteCache() implements Terminal, Holding {}

  /** Writes lines to a file in {@code directory} that {@link #fileName} names. */
  record WriteText(String directory) implements Terminal {
    /** Returns the name of a file that only this attempt writes. */
    public static String fileName(TaskId task) {
      return task.partition() + "-" + task.attempt();
    }
  }

  /** Sends the records to the program. */
  record Return() implements Terminal {}
}
