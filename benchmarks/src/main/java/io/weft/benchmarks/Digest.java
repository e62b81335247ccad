package io.weft.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.hadoop.util.hash.Hash;
import org.apache.hadoop.util.hash.MurmurHash;

/** Stands for a bag of lines: it depends on each line and how often it occurs, not on order. */
final class Digest {
  private static final Hash MURMUR = MurmurHash.getInstance();

  private long lines;
  private long hash;

  void add(String line) {
    byte[] bytes = line.getBytes(UTF_8);
    lines++;
    hash += ((long) MURMUR.hash(bytes, 1) << Integer.SIZE) + MURMUR.hash(bytes, 2);
  }

  long lines() {
    return lines;
  }

  long hash() {
    return hash;
  }

  @Override
  public String toString() {
    return lines + " lines with the digest " + Long.toHexString(hash);
  }
}
