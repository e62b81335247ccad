package io.weft.plan;

import java.util.Iterator;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the line of the program that called into the API. */
public final class CallSite {
  private static final Set<String> API_PACKAGES = Set.of("io.weft", "io.weft.plan");
  private static final StackWalker WALKER = StackWalker.getInstance();

  private static final ThreadLocal<@Nullable String> ADOPTED = new ThreadLocal<>();

  private CallSite() {}

  /** Does {@code work} for an earlier call of the program, which is then given as its site. */
  public static <T extends @Nullable Object> T onBehalfOf(String site, Supplier<T> work) {
    String outer = ADOPTED.get();
    ADOPTED.set(site);
    try {
      return work.get();
    } finally {
      ADOPTED.set(outer);
    }
  }

  /** Returns the outermost API method of this call and its caller: {@code map at Job.java:12}. */
  public static String find() {
    String adopted = ADOPTED.get();
    return adopted != null ? adopted : WALKER.walk(frames -> describe(frames.iterator()));
  }

  /** Returns whether a class is part of the API or of the graph behind it. */
  public static boolean isInApi(String className) {
    return API_PACKAGES.contains(className.substring(0, Math.max(className.lastIndexOf('.'), 0)));
  }

  /** Returns whether a class, by its name, belongs to the JDK. */
  public static boolean isInJdk(String className) {
    return className.startsWith("java.")
        || className.startsWith("jdk.")
        || className.startsWith("sun.");
  }

  private static String describe(Iterator<StackWalker.StackFrame> frames) {
    String method = "";
    while (frames.hasNext()) {
      StackWalker.StackFrame frame = frames.next();
      if (isInApi(frame.getClassName())) {
        method = frame.getMethodName();
      } else if (!isInJdk(frame.getClassName())) {
        return method + " at " + frame.getFileName() + ":" + frame.getLineNumber();
      }
    }
    return method;
  }
}
