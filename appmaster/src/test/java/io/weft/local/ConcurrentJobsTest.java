package io.weft.local;

import static io.weft.local.Local.upTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.Rdd;
import io.weft.WeftContext;
import io.weft.event.Event;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ConcurrentJobsTest {
  @AutoClose private final WeftContext weft = Local.roomy();

  private Rdd<Integer> endless() {
    return weft.parallelize(upTo(1), 1).filter(i -> new CountDownLatch(1).await(1, TimeUnit.HOURS));
  }

  private <E extends Event> CompletableFuture<E> next(Class<E> type) {
    CompletableFuture<E> seen = new CompletableFuture<>();
    weft.addListener(
        event -> {
          if (type.isInstance(event)) {
            seen.complete(type.cast(event));
          }
        });
    return seen.orTimeout(1, TimeUnit.MINUTES);
  }

  @Test
  void jobsOfSeveralThreadsShareOneShuffleAndOneCheckpoint() {
    var ids = weft.parallelize(upTo(100), 4).repartition(3).map(i -> UUID.randomUUID());
    ids.checkpoint();
    var stages = Local.watch(weft, Event.StageStarted.class);
    var futures = Stream.generate(ids::collectAsync).limit(6).toList();

    assertThat(futures.stream().map(CompletableFuture::join).distinct()).hasSize(1);
    assertThat(stages)
        .hasSize(2 + 6)
        .last()
        .matches(stage -> stage.name().startsWith("collectAsync at ConcurrentJobsTest"));
  }

  @Test
  void cancellingAFutureKillsItsJobAndFreesItsThread() {
    for (int i = 0; i < 3; i++) {
      var launched = next(Event.TaskLaunched.class);
      var ended = next(Event.JobEnded.class);
      var count = endless().countAsync();
      launched.join();
      count.cancel(true);

      assertThat(ended.join().ending()).isEqualTo(Event.Ending.KILLED);
    }
    assertThat(weft.parallelize(upTo(5)).count()).isEqualTo(5);
  }

  @Test
  void cancellingAGroupSparesOtherJobs() {
    var started = next(Event.JobStarted.class);
    weft.setJobGroup("nightly", "the report");
    var doomed = endless().countAsync();
    assertThat(started.join().name()).startsWith("the report: countAsync at");
    weft.clearJobGroup();
    started = next(Event.JobStarted.class);
    var spared = endless().countAsync();
    started.join();

    weft.cancelJobGroup("nightly");
    assertThatThrownBy(doomed::join).hasMessageContaining("cancelled its group nightly");
    weft.cancelAllJobs();
    assertThatThrownBy(spared::join).hasMessageContaining("cancelled all jobs");
  }
}
