package dev.weir.values.yaml;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * SnakeYAML's input over a stream of any length, in a window of fixed size.
 *
 * <p>No one value may spoil the rest of the file. So a character that YAML forbids reads as U+FFFD,
 * and a word or line that would fill half the window loses its middle.
 */
final class WindowReader extends StreamReader {
  private static final int SIZE = 1 << 18;

  /** How much stays of each end of an overlong word, and of the text behind the position. */
  private static final int KEPT = 1 << 12;

  private static final int[] NO_SNIPPET = {};

  private final Reader in;
  private final char[] chars = new char[1 << 13];
  private final char[] text = new char[SIZE];
  private final Leniency leniency = new Leniency(new Characters(text));
  private int charsAt;
  private int charsEnd;
  private boolean ended;

  /** The position and the end of the text in the window. Past the end are zeros. */
  private int at;

  private int end;

  /** How many characters are missing from the word that the scanner is looking through. */
  private int dropped;

  private int index;
  private int line;
  private int column;

  WindowReader(InputStream input) throws IOException {
    super("");
    BufferedInputStream bytes = new BufferedInputStream(input, 1 << 16);
    bytes.mark(4);
    byte[] start = bytes.readNBytes(4);
    bytes.reset();
    this.in = new InputStreamReader(bytes, TextDecoder.charsetOf(start));
  }

  @SuppressWarnings("ThreadPriorityCheck")
  private void refill() {
    if (end - at > SIZE / 2) {
      int middle = end - at - 2 * KEPT;
      System.arraycopy(text, end - KEPT, text, at + KEPT, KEPT);
      end -= middle;
      dropped += middle;
    }
    int passed = Math.max(0, at - KEPT);
    System.arraycopy(text, passed, text, 0, end - passed);
    at -= passed;
    end -= passed;
    while (end < SIZE && !ended) {
      int c = nextChar();
      ended = c < 0;
      boolean isByteOrderMark = c == 0xFEFF && (end == 0 || text[end - 1] == '\n');
      if (!ended && !isByteOrderMark) {
        text[end++] = isPrintable(c) || Character.isSurrogate((char) c) ? (char) c : '\uFFFD';
      }
    }
    Arrays.fill(text, end, SIZE, '\0');
    // Nothing else makes a virtual thread that only computes let other objects' runs go on.
    Thread.yield();
  }

  private int nextChar() {
    if (charsAt == charsEnd) {
      try {
        charsEnd = Math.max(0, in.read(chars));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      charsAt = 0;
    }
    return charsAt < charsEnd ? chars[charsAt++] : -1;
  }

  /** How far in the window a character is that the scanner takes to be so far ahead. */
  private int distance(int ahead) {
    return ahead < KEPT ? ahead : ahead - dropped;
  }

  @Override
  public int peek() {
    return peek(0);
  }

  @Override
  public int peek(int ahead) {
    while (at + distance(ahead) >= end) {
      if (ended) {
        return 0;
      }
      refill();
    }
    return text[at + distance(ahead)];
  }

  @Override
  public void forward() {
    forward(1);
  }

  @Override
  public void forward(int count) {
    int steps = distance(count);
    dropped = 0;
    for (int i = 0; i < steps && peek() != 0; i++) {
      int c = text[at++];
      index++;
      if (StringScalar.isBreak(c) && (c != '\r' || peek() != '\n')) {
        line++;
        column = 0;
      } else {
        column++;
      }
    }
  }

  @Override
  public String prefix(int count) {
    peek(count);
    return new String(text, at, Math.min(distance(count), end - at));
  }

  @Override
  public String prefixForward(int count) {
    String prefix = prefix(count);
    at = Math.min(end, at + distance(count));
    dropped = 0;
    index += count;
    column += count;
    return leniency.restored(prefix);
  }

  /** The scanner asks this before each token; see {@link TextReader#getDocumentIndex}. */
  @Override
  public int getDocumentIndex() {
    if (!ended && end - at < SIZE / 4) {
      refill();
    }
    leniency.prepareToken(at, Math.min(column, at));
    return 0;
  }

  @Override
  public Mark getMark() {
    return new Mark("", index, line, column, NO_SNIPPET, 0);
  }

  @Override
  public int getColumn() {
    return column;
  }

  @Override
  public int getIndex() {
    return index;
  }

  @Override
  public int getLine() {
    return line;
  }
}
