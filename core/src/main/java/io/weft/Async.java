package io.weft;

import io.weft.plan.CallSite;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Actions on threads of their own. */
final class Async {
  private Async() {}

  /** Starts {@code action}. Cancelling the future interrupts it, which cancels its job. */
  static <T extends @Nullable Object> CompletableFuture<T> start(Supplier<T> action) {
    String site = CallSite.find();
    CompletableFuture<T> result = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              try {
                result.complete(CallSite.onBehalfOf(site, action));
              } catch (RuntimeException | Error e) {
                result.completeExceptionally(e);
              }
            },
            "async " + site);
    thread.setDaemon(true);
    thread.start();
    var unused =
        result.whenComplete(
            (value, failure) -> {
              if (result.isCancelled()) {
                thread.interrupt();
              }
            });
    return result;
  }

  static CompletableFuture<@Nullable Void> run(Runnable action) {
    return start(
        () -> {
          action.run();
          return null;
        });
  }
}
