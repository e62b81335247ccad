package io.weft.client;

import io.weft.ErrorCode;
import io.weft.WeftException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.fs.FileUtil;

/** Links files and archives into the working directory for a local run, as YARN would. */
final class LocalAttachments implements AutoCloseable {
  private final Path workingDirectory;
  private final List<Path> created = new CopyOnWriteArrayList<>();

  LocalAttachments(Path workingDirectory) {
    this.workingDirectory = workingDirectory.toAbsolutePath();
  }

  void add(Attachment attachment) throws IOException {
    Path source = attachment.source().onThisMachine().toAbsolutePath();
    Path link = workingDirectory.resolve(attachment.name());
    if (!Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
      Path target = attachment.unpack() ? unpack(source, attachment.archiveSuffix()) : source;
      created.add(Files.createSymbolicLink(link, target));
    } else if (attachment.unpack() || !Files.isSameFile(link, source)) {
      throw new WeftException(
          ErrorCode.INVALID_SETTING,
          "The working directory already has %s. Choose another name, as in %s#NAME."
              .formatted(attachment.name(), attachment.source().text()));
    }
  }

  private Path unpack(Path archive, String suffix) throws IOException {
    Path directory = Files.createTempDirectory("weft-archive");
    created.add(directory);
    if (suffix.equals(".zip") || suffix.equals(".jar")) {
      FileUtil.unZip(archive.toFile(), directory.toFile());
    } else {
      FileUtil.unTar(archive.toFile(), directory.toFile());
    }
    return directory;
  }

  /** Removes the links, but not the files that the user named. */
  @Override
  public void close() {
    created.forEach(path -> FileUtil.fullyDelete(path.toFile()));
  }
}
