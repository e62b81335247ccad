package io.weft.input;

import io.weft.io.Io;
import io.weft.plan.Hosts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;

/**
 * A file as it was listed.
 *
 * @param blocks empty where the file system has no hosts to offer
 */
record InputFile(FileStatus status, List<BlockLocation> blocks) {
  /** Returns the hosts that store at least half as much of a range as the best one, best first. */
  List<String> hostsOf(long start, long end) {
    Map<String, Long> stored = new LinkedHashMap<>();
    for (BlockLocation block : blocks) {
      long overlap =
          Math.min(end, block.getOffset() + block.getLength()) - Math.max(start, block.getOffset());
      if (overlap > 0) {
        for (String host : Io.get(block::getHosts)) {
          stored.merge(host, overlap, Long::sum);
        }
      }
    }
    return Hosts.best(stored);
  }
}
