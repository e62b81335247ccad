package io.weft.scheduler;

import static io.weft.scheduler.Graphs.reading;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.ErrorCode;
import io.weft.event.Event;
import io.weft.event.Event.Ending;
import io.weft.protocol.ToExecutor;
import org.junit.jupiter.api.Test;

class StagesTest {
  private final Graphs graphs = new Graphs();
  private final Rig rig = Rig.withExecutors(1);

  @Test
  void aStageStartsWhenAllOfItsShufflesAreComplete() {
    Stage left = graphs.shuffle(2);
    Stage right = graphs.shuffle(2);
    Stage join = graphs.result(3, left, right);
    int job = rig.submit(join);
    rig.start(4, "a1");
    assertThat(rig.out(left)).hasSize(2);
    assertThat(rig.out(right)).hasSize(2);

    rig.finish(left);
    assertThat(rig.launched(join)).isEmpty();
    rig.finish(right);
    rig.finish(join);

    assertThat(rig.succeeded(job)).isTrue();
    assertThat(rig.commands(Command.Accept.class)).hasSize(7);
  }

  @Test
  void aJobWithNoTasksEndsWithoutAnExecutorOrItsLineage() {
    int job = rig.submit(graphs.result(0, graphs.shuffle(3)));

    assertThat(rig.succeeded(job)).isTrue();
    assertThat(rig.commands(Command.RequestExecutor.class)).isEmpty();
  }

  @Test
  void aLaterJobReusesFinishedOutput() {
    Stage map = graphs.shuffle(2);
    rig.submit(graphs.result(1, map));
    rig.start(2, "a1");
    rig.finishAll();
    int second = rig.submit(graphs.result(1, map));
    rig.finishAll();

    assertThat(rig.succeeded(second)).isTrue();
    assertThat(rig.launched(map)).containsExactly(0, 1);
  }

  @Test
  void onlyTheCachedPartitionsThatAreReadAreComputed() {
    Stage cache = graphs.cache(4);
    rig.submit(graphs.result(reading(cache, 2)));
    rig.start(2, "a1");
    rig.finishAll();
    rig.submit(graphs.result(reading(cache, 1, 2)));
    rig.finishAll();

    assertThat(rig.launched(cache)).containsExactly(2, 1);
  }

  @Test
  void nothingUpstreamOfACachedPartitionIsNeeded() {
    Stage map = graphs.shuffle(1);
    Stage cache = graphs.cache(1, map);
    rig.submit(graphs.result(reading(cache, 0)));
    rig.start(2, "a1");
    rig.finishAll();
    rig.send(new Signal.StageReleased(map.id(), false));
    int second = rig.submit(graphs.result(reading(cache, 0)));
    rig.finishAll();

    assertThat(rig.succeeded(second)).isTrue();
    assertThat(rig.launched(map)).hasSize(1);
  }

  @Test
  void cancellingOneJobLeavesASharedStageToTheOther() {
    Stage shared = graphs.shuffle(2);
    Stage own = graphs.shuffle(1);
    int first = rig.submit(graphs.result(1, shared, own));
    int second = rig.submit(graphs.result(1, shared));
    rig.start(4, "a1");

    rig.cancel(first);
    assertThat(rig.sent(ToExecutor.Kill.class)).containsExactly(new ToExecutor.Kill(rig.out(own)));
    rig.finishAll();

    assertThat(rig.failure(first).orElseThrow().code()).isEqualTo(ErrorCode.CANCELLED);
    assertThat(rig.succeeded(second)).isTrue();
    assertThat(rig.launched(shared)).hasSize(2);
    assertThat(rig.events(Event.StageEnded.class))
        .contains(new Event.StageEnded(0, own.id(), Ending.KILLED));
  }

  @Test
  void aSmallJobDoesNotWaitForALargeOne() {
    rig.submit(graphs.result(1_000));
    rig.start(1, "a1");
    int small = rig.submit(graphs.result(2));

    for (int i = 0; i < 8; i++) {
      rig.succeed(rig.out().get(0));
    }

    assertThat(rig.succeeded(small)).isTrue();
  }
}
