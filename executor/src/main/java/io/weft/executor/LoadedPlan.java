package io.weft.executor;

import io.weft.codec.Mutability;
import io.weft.codec.References;
import io.weft.io.FileSystems;
import io.weft.plan.Closures;
import io.weft.plan.Operator;
import io.weft.plan.StagePlan;
import io.weft.plan.Tally;
import io.weft.protocol.Wire;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A stage's plan in an executor. Tasks share its operators only where those hold no state. */
final class LoadedPlan {
  private static final int MAX_INSPECTED_DEPTH = 8;

  private final StagePlan plan;
  private final ClassLoader loader;
  private final FileSystems fileSystems;
  private final AtomicReferenceArray<@Nullable Operator> shared;

  LoadedPlan(byte[] bytes, Resources resources) {
    this.plan = Wire.decode(bytes, StagePlan.class);
    this.loader = resources.loader();
    this.fileSystems = resources.fileSystems(plan.hadoop());
    this.shared = new AtomicReferenceArray<>(plan.steps().size());
  }

  StagePlan plan() {
    return plan;
  }

  FileSystems fileSystems() {
    return fileSystems;
  }

  StagePlan.Step step(int index) {
    return plan.steps().get(index);
  }

  int terminal() {
    return plan.steps().size() - 1;
  }

  /** Returns an operator for one use, and tells {@code tallies} of the accumulators in it. */
  Operator operator(int index, Consumer<Tally<?>> tallies) {
    Operator operator = shared.get(index);
    if (operator == null) {
      operator = (Operator) Closures.deserialize(step(index).operator(), loader, tallies);
      if (isImmutable(operator, 0)) {
        shared.set(index, operator);
      }
    }
    return operator;
  }

  private static boolean isImmutable(Object value, int depth) {
    Class<?> type = value.getClass();
    if (Mutability.of(value) == Mutability.NONE) {
      return true;
    }
    boolean hasFixedFields =
        !type.isArray()
            && References.fieldsOf(type).stream()
                .allMatch(
                    field -> Modifier.isFinal(field.getModifiers()) && field.trySetAccessible());
    if (!hasFixedFields || depth == MAX_INSPECTED_DEPTH) {
      return false;
    }
    List<Object> references = new ArrayList<>();
    References.forEach(value, (field, reference) -> references.add(reference));
    return references.stream().allMatch(reference -> isImmutable(reference, depth + 1));
  }
}
