package io.weft.scheduler;

import static io.weft.scheduler.Graphs.blocksOn;
import static io.weft.scheduler.Graphs.reading;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.config.Settings;
import io.weft.event.Event;
import io.weft.event.Locality;
import io.weft.event.TaskId;
import io.weft.protocol.TaskReport;
import io.weft.protocol.ToExecutor;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlacementTest {
  private final Graphs graphs = new Graphs();
  private final Rig rig = Rig.withExecutors(3);

  @Test
  void theFirstTasksOfAStageSpreadOverAllExecutors() {
    rig.submit(graphs.result(3));
    rig.start(4, "a1", "a2", "a3");

    assertThat(rig.out()).extracting(rig::executorOf).containsExactly(1, 2, 3);
  }

  @Test
  void eachCoreHasOneLongTaskQueuedBehindItAndTheyTravelTogether() {
    rig.submit(graphs.result(100));
    rig.start(2, "a1");
    assertThat(rig.sent(ToExecutor.Launch.class)).hasSize(1);
    assertThat(rig.out()).hasSize(4);

    rig.succeed(rig.out().get(0));

    assertThat(rig.out()).hasSize(4);
  }

  @Test
  void veryShortTasksAreQueuedDeeply() {
    rig.submit(graphs.result(10_000));
    rig.start(2, "a1");

    rig.report(rig.out().get(0), Rig.RETURNED, Rig.took(10_000));

    assertThat(rig.out()).hasSize(2 + 2 * QueueDepth.MAX_PER_CORE);
  }

  @Test
  void aQueuedTaskIsRecalledOnceForAFreeCore() {
    rig.submit(graphs.result(2));
    rig.start(1, "a1");
    TaskId queued = rig.out().get(1);
    rig.start(1, "a2");
    rig.send();
    assertThat(rig.sent(ToExecutor.Recall.class))
        .containsExactly(new ToExecutor.Recall(List.of(queued)));

    rig.report(queued, new TaskReport.Killed());

    assertThat(rig.outOn(2)).containsExactly(new TaskId(queued.stage(), 1, 1));
  }

  @Test
  void aTaskThatStartedBeforeItsRecallStillCounts() {
    Stage stage = graphs.result(2);
    int job = rig.submit(stage);
    rig.start(1, "a1");
    rig.start(1, "a2");
    rig.finishAll();

    assertThat(rig.sent(ToExecutor.Recall.class)).hasSize(1);
    assertThat(rig.launched(stage)).containsExactly(0, 1);
    assertThat(rig.succeeded(job)).isTrue();
  }

  @Test
  void tasksGoToTheHostsOfTheirBlocks() {
    rig.submit(graphs.result(blocksOn(List.of("b1", "a2", "a1"))));
    rig.start(1, "a1", "a2", "b1");

    assertThat(localities()).containsExactly(Locality.NODE, Locality.NODE, Locality.NODE);
  }

  @Test
  void aTaskNeverWaitsForAHostWithoutAnExecutor() {
    rig.submit(graphs.result(blocksOn(List.of("c1", "a9"))));
    rig.start(1, "b1", "a1");

    assertThat(localities()).containsExactly(Locality.RACK, Locality.ANY);
    assertThat(rig.scheduler.nextDeadline()).isEmpty();
  }

  @Test
  void aBusyHostIsWaitedForBrieflyAndThenItsRack() {
    warmUp("a1", "a2", "b1");
    rig.submit(graphs.result(blocksOn(Collections.nCopies(10, "a1"))));

    rig.pass(2 * LocalityWait.STEP_MILLIS - 1);
    assertThat(localities()).containsOnly(Locality.NODE);
    rig.pass(1);
    assertThat(localities()).containsOnly(Locality.NODE, Locality.RACK);
    rig.pass(LocalityWait.STEP_MILLIS);
    assertThat(localities()).containsOnly(Locality.NODE, Locality.RACK, Locality.ANY);
  }

  @Test
  void aQueuedLocalTaskMovesOnlyAfterTheWait() {
    warmUp("a1", "a2");
    rig.submit(graphs.result(blocksOn(List.of("a1", "a1"))));
    assertThat(rig.sent(ToExecutor.Recall.class)).isEmpty();

    rig.pass(2 * LocalityWait.STEP_MILLIS);

    assertThat(rig.sent(ToExecutor.Recall.class)).hasSize(1);
  }

  @Test
  void aStartingExecutorIsWaitedForButNotForEver() {
    rig.submit(graphs.result(blocksOn(List.of("a1"))));
    rig.grant("a1");
    rig.start(1, "a2");

    rig.pass(Fleet.START_MILLIS - 1);
    assertThat(rig.out()).isEmpty();
    rig.pass(1);
    assertThat(localities()).containsExactly(Locality.RACK);
  }

  @Test
  void tasksWithNoPreferencePassThoseThatWait() {
    rig.submit(graphs.result(blocksOn(List.of("a1"))));
    rig.grant("a1");
    rig.start(1, "b1");
    Stage anywhere = graphs.result(1);
    rig.submit(anywhere);

    assertThat(rig.out()).extracting(TaskId::stage).containsExactly(anywhere.id());
  }

  @Test
  void aCachedPartitionIsReadInTheExecutorThatWroteIt() {
    Stage cache = graphs.cache(3);
    rig.submit(graphs.result(reading(cache, 2, 0, 1)));
    rig.start(1, "a1", "a1", "a1");
    rig.commands.clear();
    rig.finish(cache);

    assertThat(localities()).containsExactly(Locality.PROCESS, Locality.PROCESS, Locality.PROCESS);
  }

  @Test
  void aCachedPartitionOutlivesItsExecutorAndIsReadOnItsNode() {
    Stage cache = graphs.cache(1);
    rig.submit(graphs.result(reading(cache, 0)));
    rig.start(1, "a1", "b1", "a1");
    rig.finishAll();
    rig.lose(1, true);
    rig.commands.clear();
    rig.submit(graphs.result(reading(cache, 0)));

    assertThat(localities()).containsExactly(Locality.NODE);
    assertThat(rig.outOn(3)).hasSize(1);
  }

  @Test
  void withLocalityOffThePlacesOfBlocksAreIgnored() {
    Rig blind = new Rig(Settings.EXECUTORS.key(), "2", Settings.LOCALITY.key(), "false");
    blind.submit(graphs.result(blocksOn(List.of("a1"))));
    blind.grant("a1");
    blind.start(1, "b1");

    assertThat(blind.outOn(2)).hasSize(1);
    assertThat(blind.commands(Command.RequestExecutor.class))
        .hasSize(2)
        .allMatch(request -> request.places().isEmpty());
  }

  private void warmUp(String... hosts) {
    rig.submit(graphs.result(1));
    rig.start(1, hosts);
    rig.finishAll();
    rig.pass(Fleet.WARM_UP_MILLIS);
    rig.commands.clear();
  }

  private List<Locality> localities() {
    return rig.events(Event.TaskLaunched.class).stream().map(Event.TaskLaunched::locality).toList();
  }
}
