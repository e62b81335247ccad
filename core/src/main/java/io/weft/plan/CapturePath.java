package io.weft.plan;

import io.weft.Rdd;
import io.weft.WeftContext;
import io.weft.codec.References;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Explains how a function came to hold something that cannot be serialized. */
final class CapturePath {
  /** An object, and the step that led to it; the step is empty where it would tell nothing. */
  private record Visit(Object value, String step, @Nullable Visit from) {}

  private CapturePath() {}

  static String explain(String site, Object root, Object culprit) {
    String message = "The function passed to %s cannot be sent to executors: ".formatted(site);
    if (culprit.getClass().isSynthetic()) {
      message += "it is or holds a lambda whose interface is not Serializable";
    } else {
      message += "it holds a " + culprit.getClass().getName() + ", which is not Serializable";
    }
    List<String> steps = stepsTo(root, culprit);
    if (!steps.isEmpty()) {
      message += " (reached through " + String.join(", then ", steps) + ")";
    }
    return message + ". " + remedy(culprit);
  }

  private static String remedy(Object culprit) {
    if (culprit instanceof Rdd || culprit instanceof WeftContext) {
      return "Datasets and the context work only in the program itself, not inside functions."
          + " Use a join, or collect the data first.";
    } else if (culprit instanceof Comparator) {
      return "Pass the comparator as a plain lambda, or make its class Serializable.";
    }
    return "Copy the values that the function needs into local variables, create the object"
        + " inside the function, or make its class Serializable.";
  }

  @SuppressWarnings("ReferenceEquality")
  private static List<String> stepsTo(Object root, Object culprit) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Visit> queue = new ArrayDeque<>(List.of(new Visit(root, "", null)));
    while (!queue.isEmpty()) {
      Visit visit = queue.remove();
      if (visit.value() == culprit) {
        List<String> steps = new ArrayList<>();
        for (Visit at = visit; at != null; at = at.from()) {
          if (!at.step().isEmpty()) {
            steps.add(0, at.step());
          }
        }
        return steps;
      }
      if (visit.value() instanceof Serializable && seen.add(visit.value())) {
        References.forEach(
            visit.value(),
            (field, value) -> {
              if (field == null || !Modifier.isTransient(field.getModifiers())) {
                queue.add(new Visit(value, describe(field), visit));
              }
            });
      }
    }
    return List.of();
  }

  private static String describe(@Nullable Field field) {
    if (field == null) {
      return "an element";
    }
    Class<?> owner = field.getDeclaringClass();
    if (CallSite.isInApi(owner.getName())) {
      return "";
    } else if (owner.isSynthetic()) {
      return "the lambda's captured " + field.getType().getSimpleName();
    }
    return field.getName().startsWith("this$")
        ? "the enclosing instance of " + owner.getName()
        : "the field " + owner.getSimpleName() + "." + field.getName();
  }
}
