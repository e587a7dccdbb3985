package dev.weir.values.tree;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/**
 * Writes gzip in pieces, each of which can be copied as it is into a later stream.
 *
 * <p>A piece is a run of deflate blocks that starts and ends on a byte and refers to nothing before
 * it. The result is one ordinary gzip member: some readers stop after the first of several, and
 * would take that for the whole archive.
 */
final class GzipPieces extends OutputStream {
  private static final byte[] HEADER = {0x1f, (byte) 0x8b, Deflater.DEFLATED, 0, 0, 0, 0, 0, 4, -1};
  private static final byte[] LAST_BLOCK = {3, 0};
  private static final int CRC_POLYNOMIAL = 0xedb88320;
  private static final int BLOCK = 256 << 10;
  private static final int SAMPLE = 8 << 10;

  /** Where a piece lies in the stream, and the length and CRC of what it inflates to. */
  record Piece(long offset, long length, int crc, long plainLength, int plainCrc) {}

  private final OutputStream out;
  private final Deflater compressing = new Deflater(Deflater.BEST_SPEED, true);
  private final Deflater storing = new Deflater(Deflater.NO_COMPRESSION, true);
  private final byte[] plain = new byte[BLOCK];
  private final byte[] packed = new byte[BLOCK + BLOCK / 4];
  private int pending;

  // These are of the current piece.
  private final CRC32 crc = new CRC32();
  private final CRC32 plainCrc = new CRC32();
  private long length;
  private long plainLength;

  // These are of the pieces before it.
  private long offset = HEADER.length;
  private long totalLength;
  private int totalCrc;

  GzipPieces(OutputStream out) throws IOException {
    this.out = out;
    out.write(HEADER);
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int from, int count) throws IOException {
    for (int done = 0; done < count; ) {
      int part = Math.min(count - done, BLOCK - pending);
      System.arraycopy(bytes, from + done, plain, pending, part);
      pending += part;
      done += part;
      if (pending == BLOCK) {
        writeBlock();
      }
    }
  }

  /** Makes a piece of what was written since the last one. */
  Piece endPiece() throws IOException {
    writeBlock();
    return added(plainLength, (int) plainCrc.getValue());
  }

  /** Adds a piece of another stream. If that fails, this stream is of no use. */
  Piece copy(Piece piece, FileChannel from) throws IOException {
    while (length < piece.length()) {
      ByteBuffer part = ByteBuffer.wrap(packed, 0, (int) Math.min(BLOCK, piece.length() - length));
      if (from.read(part, piece.offset() + length) < 0) {
        throw new EOFException("the earlier archive is cut short");
      }
      emit(part.position());
    }
    if ((int) crc.getValue() != piece.crc()) {
      throw new IOException("the earlier archive is damaged");
    }
    return added(piece.plainLength(), piece.plainCrc());
  }

  /** Ends the stream, and leaves the one below it open. */
  void finish() throws IOException {
    endPiece();
    ByteBuffer end = ByteBuffer.allocate(LAST_BLOCK.length + 8).order(ByteOrder.LITTLE_ENDIAN);
    out.write(end.put(LAST_BLOCK).putInt(totalCrc).putInt((int) totalLength).array());
  }

  @Override
  public void close() {
    compressing.end();
    storing.end();
  }

  private void writeBlock() throws IOException {
    if (pending > 0) {
      plainCrc.update(plain, 0, pending);
      plainLength += pending;
      emit(deflate(isWorthCompressing() ? compressing : storing, 0, pending));
      pending = 0;
    }
  }

  /** Deflate is slowest on what is compressed already, such as images, and gains nothing there. */
  private boolean isWorthCompressing() {
    return pending < 4 * SAMPLE || deflate(compressing, pending / 2, SAMPLE) < SAMPLE * 0.95;
  }

  /** Leaves the result in {@link #packed}, which has room for the most that deflate can add. */
  private int deflate(Deflater deflater, int from, int count) {
    deflater.reset();
    deflater.setInput(plain, from, count);
    int size = deflater.deflate(packed, 0, packed.length, Deflater.SYNC_FLUSH);
    if (size == packed.length || !deflater.needsInput()) {
      throw new IllegalStateException("deflate did not take a whole block");
    }
    return size;
  }

  private void emit(int count) throws IOException {
    crc.update(packed, 0, count);
    length += count;
    out.write(packed, 0, count);
  }

  private Piece added(long inflatedLength, int inflatedCrc) {
    Piece piece = new Piece(offset, length, (int) crc.getValue(), inflatedLength, inflatedCrc);
    offset += length;
    totalLength += inflatedLength;
    totalCrc = followedByZeros(totalCrc, inflatedLength) ^ inflatedCrc;
    crc.reset();
    plainCrc.reset();
    length = 0;
    plainLength = 0;
    return piece;
  }

  /**
   * A CRC is a remainder of polynomials, so that of A and then B is that of A times x to the power
   * of B's bits, plus that of B. The highest bit of an int stands for the power 0.
   */
  private static int followedByZeros(int crc, long bytes) {
    int result = crc;
    int power = 1 << (31 - Byte.SIZE);
    for (long left = bytes; left > 0; left >>= 1, power = times(power, power)) {
      if ((left & 1) != 0) {
        result = times(result, power);
      }
    }
    return result;
  }

  private static int times(int a, int b) {
    int product = 0;
    int shifted = b;
    for (int bits = a; bits != 0; bits <<= 1) {
      product ^= bits < 0 ? shifted : 0;
      shifted = (shifted >>> 1) ^ ((shifted & 1) != 0 ? CRC_POLYNOMIAL : 0);
    }
    return product;
  }
}
