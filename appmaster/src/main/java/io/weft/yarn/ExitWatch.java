package io.weft.yarn;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Learns the status that a program passes to {@link System#exit}, which YARN must hear before the
 * JVM ends.
 *
 * <p>Java tells shutdown hooks nothing, and a SecurityManager is gone from Java 24 on. But the
 * thread that exits is the one that starts the hooks, so {@link #start} runs with the call to
 * {@link Runtime#exit} still on its stack, and reads the argument from there.
 */
final class ExitWatch extends Thread {
  /** The JVM shows a frame's variables only to the package {@code java.lang}. */
  static final String JVM_OPTION = "--add-opens=java.base/java.lang=ALL-UNNAMED";

  private final CompletableFuture<Optional<Integer>> status = new CompletableFuture<>();

  private ExitWatch() {}

  static ExitWatch install() {
    ExitWatch watch = new ExitWatch();
    Runtime.getRuntime().addShutdownHook(watch);
    return watch;
  }

  /** Returns the status, or nothing if a signal is ending the JVM. For other shutdown hooks. */
  Optional<Integer> status() {
    return status.join();
  }

  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // The future orders the threads.
  public void start() {
    try {
      status.complete(readStatus());
    } catch (ReflectiveOperationException | RuntimeException e) {
      status.completeExceptionally(e);
    }
    super.start();
  }

  private static Optional<Integer> readStatus() throws ReflectiveOperationException {
    Class<?> liveFrame = Class.forName("java.lang.LiveStackFrame");
    StackWalker walker = (StackWalker) call(liveFrame, "getStackWalker", null);
    // The innermost two are Shutdown.exit(status) and, unless a signal came, Runtime.exit.
    List<StackWalker.StackFrame> exits =
        walker.walk(
            frames -> frames.filter(frame -> frame.getMethodName().equals("exit")).toList());
    if (exits.size() < 2) {
      return Optional.empty();
    }
    Object argument = ((Object[]) call(liveFrame, "getLocals", exits.get(0)))[0];
    return Optional.of(((Long) call(argument.getClass(), "longValue", argument)).intValue());
  }

  private static Object call(Class<?> type, String name, @Nullable Object target)
      throws ReflectiveOperationException {
    Method method = type.getDeclaredMethod(name);
    method.setAccessible(true);
    return method.invoke(target);
  }
}
