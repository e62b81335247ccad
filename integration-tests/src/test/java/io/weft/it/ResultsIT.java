package io.weft.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.examples.WordCount;
import io.weft.it.programs.EndlessSave;
import io.weft.it.programs.FillHeap;
import io.weft.it.programs.Surroundings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ResultsIT {
  @RegisterExtension static final TestCluster racks = TestCluster.racks();
  @RegisterExtension static final TestCluster stock = TestCluster.stock();

  @Test
  void countsWordsOfSeveralHostsWithTheShuffleService() throws Exception {
    countWords(racks, List.of("127.0.0.2", "127.0.0.5"));
  }

  @Test
  void countsWordsOfSeveralHostsWithoutTheShuffleService() throws Exception {
    countWords(stock, List.of("127.0.0.6", "127.0.0.7"));
  }

  private static void countWords(TestCluster cluster, List<String> hosts) throws Exception {
    SplittableRandom random = new SplittableRandom(1);
    Map<String, Integer> counts = new HashMap<>();
    for (int file = 0; file < 6; file++) {
      StringBuilder text = new StringBuilder();
      for (int i = 1; i <= 50_000; i++) {
        String word = "wörd" + random.nextInt(5000);
        counts.merge(word, 1, Integer::sum);
        text.append(word).append(i % 10 == 0 ? '\n' : ' ');
      }
      cluster.write("/words/in/" + file, hosts.get(file % 2), text.toString());
    }

    Run run =
        cluster.weft(
            "run",
            "--executors=2",
            "--class",
            WordCount.class.getName(),
            TestCluster.EXAMPLES,
            "/words/in",
            "/words/out");

    run.succeeds();
    assertThat(cluster.lines("/words/out").stream().sorted().toList())
        .isEqualTo(
            counts.entrySet().stream()
                .map(c -> c.getKey() + "\t" + c.getValue())
                .sorted()
                .toList());
    assertThat(cluster.tree("/words"))
        .contains("/words/out/_SUCCESS")
        .allMatch(path -> path.matches("/words/(in.*|out|out/_SUCCESS|out/part-\\d+)"));
    assertThat(run.err().lines())
        .allMatch(line -> line.matches("Submitted .*|.* tasks of stage .*|Finished in .*"));
  }

  @Test
  void aFullHeapPassesBothMemoryChecksInOneGigabyte() throws Exception {
    Run run =
        stock.run(List.of("--executor-memory=1g", "--conf=weft.task.attempts=1"), FillHeap.class);

    assertThat(Integer.parseInt(run.succeeds().get(0))).isGreaterThan(450);
  }

  @Test
  void aContainerOverItsMemoryIsExplained() throws Exception {
    String tooMuch = "--conf=weft.driver.java.options=-Xmx4g";

    assertThat(stock.run(List.of(tooMuch), EndlessSave.class, "/never").fails())
        .contains(
            "The driver went over its container's memory", "virtual memory", "--driver-memory");
  }

  @Test
  void theProgramsOwnLibrariesWinOverWeftsAndHadoops() throws Exception {
    List<Path> jars =
        Stream.of("netty-common-4.1.89.Final", "kryo-shaded-4.0.3", "snappy-java-1.1.8.2")
            .map(name -> Path.of("target/clashing", name + ".jar"))
            .toList();
    List<String> origins = jars.stream().map(jar -> "jar of " + jar.toFile().length()).toList();

    Run run =
        racks.run(
            jars.stream().map(jar -> "--jars=" + jar).toList(),
            Surroundings.class,
            "class:io.netty.util.Version",
            "class:com.esotericsoftware.kryo.Kryo",
            "class:org.xerial.snappy.Snappy");

    assertThat(run.succeeds())
        .isEqualTo(Stream.concat(origins.stream(), origins.stream()).toList());
  }
}
