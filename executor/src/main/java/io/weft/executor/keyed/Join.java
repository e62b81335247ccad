package io.weft.executor.keyed;

import io.weft.Pair;
import io.weft.codec.Decoder;
import io.weft.codec.Erased;
import io.weft.executor.memory.Budget;
import io.weft.executor.pipeline.Records;
import io.weft.executor.storage.Pages;
import io.weft.executor.task.Task;
import io.weft.frame.Page;
import io.weft.plan.Operator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A hash join that builds on the smaller input and streams the other. It reads both in step until
 * one ends, so the choice needs no statistics and depends on nothing but the data. If neither fits,
 * it divides both and joins them a bucket at a time.
 */
public final class Join {
  static final int LEFT = 0;
  static final int RIGHT = 1;

  private final Task task;
  private final Operator.Join operator;

  private Join(Task task, Operator.Join operator) {
    this.task = task;
    this.operator = operator;
  }

  public static Records join(Task task, List<Pages> inputs, Operator.Join operator) {
    return new Join(task, operator).join(inputs, 0);
  }

  /** Returns the joined record, in which {@code value} came from the input {@code side}. */
  static Pair<?, ?> joined(
      @Nullable Object key, int side, @Nullable Object value, @Nullable Object other) {
    return Erased.pair(key, side == LEFT ? Erased.pair(value, other) : Erased.pair(other, value));
  }

  static int opposite(int side) {
    return LEFT + RIGHT - side;
  }

  private Records join(List<Pages> inputs, int level) {
    List<PageBuffer> sides = inputs.stream().map(PageBuffer::new).toList();
    Budget budget = task.memory().newBudget();
    Optional<Records> inMemory = joinInMemory(sides, budget);
    if (inMemory.isPresent()) {
      return inMemory.get().atEnd(budget::release);
    }
    DividedInputs divided = new DividedInputs(task, sides, level);
    budget.release();
    return divided
        .process(() -> joinHotKey(divided), bucket -> join(bucket, level + 1))
        .atEnd(divided::delete);
  }

  private Optional<Records> joinInMemory(List<PageBuffer> sides, Budget budget) {
    PageBuffer left = sides.get(LEFT);
    PageBuffer right = sides.get(RIGHT);
    int smaller = RIGHT;
    while (sides.get(smaller).pull() != null) {
      if (!budget.hold(left.heldBytes() + right.heldBytes())) {
        return Optional.empty();
      }
      smaller = left.heldBytes() < right.heldBytes() ? LEFT : RIGHT;
    }
    KeyTable keys = new KeyTable(task.scope());
    GroupedValues built = new GroupedValues(task.scope(), keys);
    for (Page page : sides.get(smaller).pages()) {
      built.index(page);
      if (!budget.hold(
          left.heldBytes() + right.heldBytes() + keys.heldBytes() + built.heldBytes())) {
        return Optional.empty();
      }
    }
    built.gather(sides.get(smaller).replay());
    int streamed = opposite(smaller);
    Probe probe =
        new Probe(
            task, keys, built, sides.get(streamed).replay(), streamed, keepsUnmatched(streamed));
    return Optional.of(keepsUnmatched(smaller) ? probe.thenUnmatched() : probe);
  }

  /** Walks the longer side's file once for each row of the shorter. */
  private Records joinHotKey(DividedInputs divided) {
    int longer = divided.hotRows(LEFT) >= divided.hotRows(RIGHT) ? LEFT : RIGHT;
    int shorter = opposite(longer);
    Decoder decoder = new Decoder(task.scope());
    if (divided.hotRows(shorter) == 0) {
      Rows unmatched = divided.readHot(longer);
      return () ->
          keepsUnmatched(longer) && unmatched.advance()
              ? joined(unmatched.key(decoder), longer, unmatched.value(decoder), null)
              : Records.END;
    }
    Rows outer = divided.readHot(shorter);
    return Records.concat(
        Math.toIntExact(divided.hotRows(shorter)),
        unused -> {
          outer.advance();
          Rows inner = divided.readHot(longer);
          return () ->
              inner.advance()
                  ? joined(inner.key(decoder), longer, inner.value(decoder), outer.value(decoder))
                  : Records.END;
        });
  }

  private boolean keepsUnmatched(int side) {
    return side == LEFT ? operator.keepsLeft() : operator.keepsRight();
  }
}
