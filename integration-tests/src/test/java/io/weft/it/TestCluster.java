package io.weft.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.embedded.EmbeddedCluster;
import io.weft.embedded.Node;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceOption;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeResourceUpdateEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The cluster of one test class. After each test, nothing may be left behind on it. */
final class TestCluster implements AfterEachCallback, AfterAllCallback {
  static final Path DISTRIBUTION = Path.of("../client/target/weft").toAbsolutePath().normalize();
  static final String PROGRAMS = Path.of("target/programs.jar").toAbsolutePath().toString();
  static final String EXAMPLES = DISTRIBUTION.resolve("examples/weft-examples.jar").toString();

  private static final int NODE_MEGABYTES = 8192;

  private final EmbeddedCluster cluster;
  private final Set<String> filled = new HashSet<>();
  private final List<Run> runs = new ArrayList<>();

  private TestCluster(List<Node> nodes, Map<String, String> settings) {
    try {
      Path directory = Files.createTempDirectory(Path.of("target"), "cluster");
      cluster = new EmbeddedCluster(DISTRIBUTION, directory, nodes, settings);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  /** Four nodes in two racks, with the shuffle service. */
  static TestCluster racks() {
    List<Node> nodes =
        List.of(
            new Node("127.0.0.2", "/left"),
            new Node("127.0.0.3", "/left"),
            new Node("127.0.0.4", "/right"),
            new Node("127.0.0.5", "/right"));
    return new TestCluster(nodes, Map.of());
  }

  /** Two nodes with no shuffle service, and with both memory checks on. */
  static TestCluster stock() {
    List<Node> nodes = List.of(new Node("127.0.0.6", "/rack"), new Node("127.0.0.7", "/rack"));
    Map<String, String> settings =
        Map.of(
            "yarn.nodemanager.aux-services", "",
            "yarn.minicluster.control-resource-monitoring", "true",
            // Otherwise a NodeManager leaves the checks to cgroups, even where it has none.
            "yarn.nodemanager.resource.memory.enforced", "false",
            "yarn.nodemanager.resource-monitor.interval-ms", "250");
    return new TestCluster(nodes, settings);
  }

  /** Starts {@code scripts/weft ARGUMENTS}. */
  Run weft(String... arguments) throws IOException {
    return start(cluster.weft(List.of(arguments)));
  }

  /** Starts {@code scripts/weft run OPTIONS programs.jar ARGUMENTS}. */
  Run run(List<String> options, Class<?> program, String... arguments) throws IOException {
    return start(command(options, program, arguments));
  }

  Run run(Class<?> program, String... arguments) throws IOException {
    return run(List.of(), program, arguments);
  }

  ProcessBuilder command(List<String> options, Class<?> program, String... arguments) {
    List<String> words = new ArrayList<>(List.of("run", "--class", program.getName()));
    words.addAll(options);
    words.add(PROGRAMS);
    words.addAll(List.of(arguments));
    return cluster.weft(words);
  }

  Run start(ProcessBuilder command) throws IOException {
    Run run = new Run(command);
    runs.add(run);
    return run;
  }

  FileSystem hdfs() throws IOException {
    return cluster.fileSystem();
  }

  /** Writes a file whose only replica is on {@code host}. */
  void write(String path, String host, String text) throws IOException {
    var file = new org.apache.hadoop.fs.Path(path);
    var hdfs = (DistributedFileSystem) hdfs();
    InetSocketAddress[] favoured =
        Arrays.stream(hdfs.getDataNodeStats())
            .filter(node -> node.getHostName().equals(host))
            .map(node -> InetSocketAddress.createUnresolved(node.getIpAddr(), node.getXferPort()))
            .toArray(InetSocketAddress[]::new);
    try (OutputStream out = hdfs.createFile(file).recursive().favoredNodes(favoured).build()) {
      out.write(text.getBytes(UTF_8));
    }
    assertThat(hdfs.getFileBlockLocations(file, 0, 1)[0].getHosts()).containsExactly(host);
  }

  /** Returns the paths of all files and directories below {@code directory}. */
  List<String> tree(String directory) throws IOException {
    List<String> paths = new ArrayList<>();
    var root = new org.apache.hadoop.fs.Path(directory);
    if (hdfs().exists(root)) {
      for (FileStatus child : hdfs().listStatus(root)) {
        String path = child.getPath().toUri().getPath();
        paths.add(path);
        paths.addAll(child.isDirectory() ? tree(path) : List.of());
      }
    }
    return paths;
  }

  /** Returns the lines of an output directory's part files. */
  List<String> lines(String directory) throws IOException {
    List<String> lines = new ArrayList<>();
    for (FileStatus part : hdfs().globStatus(new org.apache.hadoop.fs.Path(directory, "part-*"))) {
      try (InputStream in = hdfs().open(part.getPath())) {
        lines.addAll(new String(in.readAllBytes(), UTF_8).lines().toList());
      }
    }
    return lines;
  }

  RMApp application(String id) {
    return resourceManager().getRMApps().get(ApplicationId.fromString(id));
  }

  int applications() {
    return resourceManager().getRMApps().size();
  }

  long freeMegabytes(String host) {
    return scheduled(host).getUnallocatedResource().getMemorySize();
  }

  /** Leaves no room on a host for further containers, until the test ends. */
  void fill(String host) throws Exception {
    filled.add(host);
    resize(host, 1);
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    for (Run run : runs) {
      run.interrupt();
      run.await();
    }
    runs.clear();
    for (String host : filled) {
      resize(host, NODE_MEGABYTES);
    }
    filled.clear();
    Await.until(
        "YARN has no containers",
        () -> resourceManager().getScheduler().getRootQueueMetrics().getAllocatedContainers() == 0);
    Await.until(
        "no JVM is left",
        () ->
            ProcessHandle.current()
                .descendants()
                .noneMatch(process -> process.info().command().orElse("").endsWith("/java")));
    assertThat(tree(".weft/staging")).isEmpty();
    Await.until("no node has an application's files", () -> localDirectories().isEmpty());
  }

  @Override
  public void afterAll(ExtensionContext context) {
    cluster.close();
  }

  /** Returns the applications' directories on all nodes, where shuffles and spills go. */
  List<String> localDirectories() {
    String caches = "usercache/" + System.getProperty("user.name") + "/appcache";
    return IntStream.range(0, resourceManager().getRMNodes().size())
        .mapToObj(node -> cluster.yarn().getNodeManager(node).getConfig())
        .map(node -> new File(node.get(YarnConfiguration.NM_LOCAL_DIRS), caches).list())
        .filter(Objects::nonNull)
        .flatMap(Arrays::stream)
        .toList();
  }

  private void resize(String host, int megabytes) throws Exception {
    RMNode node = node(host);
    Resource size = Resource.newInstance(megabytes, 8);
    resourceManager()
        .getDispatcher()
        .getEventHandler()
        .handle(
            new RMNodeResourceUpdateEvent(node.getNodeID(), ResourceOption.newInstance(size, -1)));
    // The scheduler takes the node off its list while it resizes it.
    Await.until(
        host + " is resized",
        () -> {
          SchedulerNode resized = scheduled(host);
          return resized != null && resized.getTotalResource().equals(size);
        });
  }

  private RMNode node(String host) {
    return resourceManager().getRMNodes().values().stream()
        .filter(node -> node.getHostName().equals(host))
        .findFirst()
        .orElseThrow();
  }

  private SchedulerNode scheduled(String host) {
    return resourceManager().getScheduler().getSchedulerNode(node(host).getNodeID());
  }

  private RMContext resourceManager() {
    return cluster.yarn().getResourceManager().getRMContext();
  }
}
