package io.weft.frame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.codec.Scope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FramesTest {
  private record Early(int number) {}

  private record Late(String text) {}

  private record Written(List<byte[]> frames, long fingerprint) {
    int bytes() {
      return frames.stream().mapToInt(frame -> frame.length).sum();
    }
  }

  private static final List<Early> FEW = Collections.nCopies(400, new Early(1));

  private static Scope newScope() {
    return new Scope(FramesTest.class.getClassLoader());
  }

  private static Written write(List<?> records, boolean compress) {
    List<byte[]> frames = new ArrayList<>();
    RecordWriter writer =
        new RecordWriter(
            newScope(), new FrameWriter(compress), FrameSink.collectingTo(frames::add));
    records.forEach(writer::write);
    writer.flush();
    return new Written(frames, writer.fingerprint());
  }

  private static List<Object> read(List<byte[]> frames) {
    return RecordLists.decode(frames, newScope());
  }

  private static void assertCorrupt(List<byte[]> frames, int index, byte[] replacement) {
    List<byte[]> damaged = new ArrayList<>(frames);
    damaged.set(index, replacement);
    assertThatThrownBy(() -> read(damaged)).isInstanceOf(CorruptFrameException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStreamNamesItsClassesAsTheyAppear(boolean compress) {
    List<Object> records =
        new ArrayList<>(IntStream.range(0, 80_000).mapToObj(Early::new).toList());
    records.add(new Late("longer than a frame".repeat(40_000)));
    records.add(null);
    assertThat(read(write(records, compress).frames())).isEqualTo(records);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFlippedBitIsNoticedInAnyByte(boolean compress) {
    List<byte[]> frames = write(FEW, compress).frames();
    for (int index = 0; index < frames.size(); index++) {
      for (int at = 0; at < frames.get(index).length; at++) {
        byte[] frame = frames.get(index).clone();
        frame[at] ^= (byte) (1 << (at % Byte.SIZE));
        assertCorrupt(frames, index, frame);
      }
    }
  }

  @Test
  void aFrameThatIsCutShortOrZeroedIsNoticed() {
    List<byte[]> frames = write(FEW, true).frames();
    for (int index = 0; index < frames.size(); index++) {
      byte[] frame = frames.get(index);
      for (int length = 1; length < frame.length; length++) {
        assertCorrupt(frames, index, Arrays.copyOf(frame, length));
      }
      assertCorrupt(frames, index, new byte[frame.length]);
    }
  }

  @Test
  void aCorruptLengthIsNoticedBeforeMemoryIsTakenForIt() {
    byte[] frame = write(List.of(1), false).frames().get(0);
    frame[Header.STORED_LENGTH + 3] ^= 0x40;
    FrameSource source = FrameSource.of(Collections.nCopies(2_000, Arrays.copyOf(frame, 1 << 20)));
    assertThatThrownBy(() -> new FrameReader().read(source)).hasMessageContaining("checksum");
    assertThat(source.remaining()).isEqualTo(2_000L * (1 << 20) - Header.BYTES);
  }

  @Test
  void theFingerprintFollowsTheRecordsAndTheirOrderButNotCompression() {
    Written plain = write(FEW, false);
    Written compressed = write(FEW, true);
    assertThat(compressed.bytes()).isLessThan(plain.bytes() / 4);
    assertThat(compressed.fingerprint()).isEqualTo(plain.fingerprint());
    assertThat(write(List.of(1, 2), false).fingerprint())
        .isNotEqualTo(write(List.of(2, 1), false).fingerprint());
  }
}
