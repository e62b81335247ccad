package io.weft.executor.keyed;

import io.weft.Pair;
import io.weft.codec.Erased;
import io.weft.codec.Group;
import io.weft.codec.Scope;
import io.weft.executor.memory.Budget;
import io.weft.executor.pipeline.Records;
import io.weft.executor.storage.Pages;
import io.weft.executor.task.Task;
import io.weft.frame.Page;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives each key with its values: a group for one input, and a list of groups for several. */
public final class Grouping {
  private Grouping() {}

  public static Records group(Task task, List<Pages> inputs) {
    return group(task, inputs, 0);
  }

  private static Records group(Task task, List<Pages> inputs, int level) {
    List<PageBuffer> buffers = inputs.stream().map(PageBuffer::new).toList();
    Budget budget = task.memory().newBudget();
    Optional<Records> inMemory = groupInMemory(task.scope(), buffers, budget);
    if (inMemory.isPresent()) {
      return inMemory.get().atEnd(budget::release);
    }
    DividedInputs divided = new DividedInputs(task, buffers, level);
    budget.release();
    return divided.process(
        () ->
            Records.indexed(
                1, unused -> entry(divided.hotKey(), inputs.size(), divided::hotValues)),
        bucket -> group(task, bucket, level + 1));
  }

  private static Optional<Records> groupInMemory(
      Scope scope, List<PageBuffer> buffers, Budget budget) {
    KeyTable keys = new KeyTable(scope);
    GroupedValues[] values = new GroupedValues[buffers.size()];
    long heldByEarlier = 0;
    for (int input = 0; input < values.length; input++) {
      PageBuffer buffer = buffers.get(input);
      GroupedValues these = new GroupedValues(scope, keys);
      for (Page page = buffer.pull(); page != null; page = buffer.pull()) {
        these.index(page);
        if (!budget.hold(
            heldByEarlier + buffer.heldBytes() + these.heldBytes() + keys.heldBytes())) {
          return Optional.empty();
        }
      }
      heldByEarlier += buffer.heldBytes() + these.heldBytes();
      values[input] = these;
    }
    for (int input = 0; input < values.length; input++) {
      values[input].gather(buffers.get(input).replay());
    }
    return Optional.of(
        Records.indexed(
            keys.size(),
            id -> entry(keys.key(id), values.length, input -> values[input].group(id))));
  }

  private static Pair<?, ?> entry(@Nullable Object key, int inputs, IntFunction<Group> groups) {
    return Erased.pair(
        key, inputs == 1 ? groups.apply(0) : IntStream.range(0, inputs).mapToObj(groups).toList());
  }
}
