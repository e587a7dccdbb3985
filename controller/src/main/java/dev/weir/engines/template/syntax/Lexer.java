package dev.weir.engines.template.syntax;

import dev.weir.values.memory.MemoryMeter;
import java.util.ArrayList;
import java.util.List;

/** Splits a template into tokens. Comments, and the white space that dashes trim, end here. */
final class Lexer {
  /** With the part of the tree that is made of it. */
  private static final int BYTES_PER_TOKEN = 120;

  private final MemoryMeter meter = MemoryMeter.current();
  private final Source source;
  private final String text;
  private final List<Token> tokens = new ArrayList<>();
  private int at;
  private boolean spaced;

  private Lexer(Source source) {
    this.source = source;
    this.text = source.text();
  }

  static List<Token> tokens(Source source) {
    Lexer lexer = new Lexer(source);
    while (lexer.at < lexer.text.length()) {
      lexer.textAndAction();
    }
    lexer.emit(TokenType.END_OF_FILE, lexer.at);
    return lexer.tokens;
  }

  private void textAndAction() {
    int open = text.indexOf("{{", at);
    if (open < 0) {
      emit(TokenType.TEXT, text.length());
      return;
    }
    boolean trim = peek(open + 2) == '-' && isSpace(peek(open + 3));
    int end = open;
    while (trim && end > at && isSpace(peek(end - 1))) {
      end--;
    }
    if (end > at) {
      emit(TokenType.TEXT, end);
    }
    at = open;
    int inside = open + (trim ? 4 : 2);
    if (text.startsWith("/*", inside)) {
      comment(inside);
    } else {
      emit(TokenType.OPEN, open + 2);
      at = inside;
      action(open);
    }
  }

  private void comment(int start) {
    int end = text.indexOf("*/", start + 2);
    if (end < 0) {
      throw source.error(start, "unclosed comment");
    }
    at = end + 2;
    if (!skipClose()) {
      throw source.error(end, "comment ends before closing delimiter");
    }
  }

  private void action(int open) {
    while (true) {
      int start = at;
      if (skipClose()) {
        tokens.add(new Token(TokenType.CLOSE, "}}", start, start + 2, spaced));
        return;
      }
      if (at >= text.length()) {
        throw source.error(open, "unclosed action");
      }
      if (isSpace(peek(at))) {
        spaced = true;
        at++;
      } else {
        token(peek(at));
      }
    }
  }

  private boolean skipClose() {
    if (text.startsWith("}}", at)) {
      at += 2;
      return true;
    }
    if (!isSpace(peek(at)) || !text.startsWith("-}}", at + 1)) {
      return false;
    }
    at += 4;
    while (isSpace(peek(at))) {
      at++;
    }
    return true;
  }

  private void token(char first) {
    switch (first) {
      case '=' -> emit(TokenType.ASSIGN, at + 1);
      case '|' -> emit(TokenType.PIPE, at + 1);
      case ',' -> emit(TokenType.COMMA, at + 1);
      case '(' -> emit(TokenType.LEFT_PAREN, at + 1);
      case ')' -> emit(TokenType.RIGHT_PAREN, at + 1);
      case ':' -> {
        if (peek(at + 1) != '=') {
          throw source.error(at, "expected :=");
        }
        emit(TokenType.DECLARE, at + 2);
      }
      case '"' -> quoted(TokenType.STRING, "unterminated quoted string");
      case '\'' -> quoted(TokenType.CHARACTER, "unterminated character constant");
      case '`' -> {
        int end = text.indexOf('`', at + 1);
        if (end < 0) {
          throw source.error(at, "unterminated raw quoted string");
        }
        emit(TokenType.STRING, end + 1);
      }
      case '$' -> emit(TokenType.VARIABLE, wordEnd(at + 1));
      default -> wordOrNumber(first);
    }
  }

  private void wordOrNumber(char first) {
    if (first == '.' && !isDigit(peek(at + 1))) {
      int end = wordEnd(at + 1);
      emit(end == at + 1 ? TokenType.DOT : TokenType.FIELD, end);
    } else if (first == '.' || first == '+' || first == '-' || isDigit(first)) {
      int end = numberEnd(at);
      boolean complex = peek(end) == '+' || peek(end) == '-';
      emit(TokenType.NUMBER, complex ? numberEnd(end) : end);
    } else if (isWordPart(at)) {
      emit(TokenType.WORD, wordEnd(at));
    } else {
      throw source.error(at, "unexpected " + characterAt(at) + " in action");
    }
  }

  private void quoted(TokenType type, String problem) {
    boolean escaped = false;
    for (int i = at + 1; i < text.length() && peek(i) != '\n'; i++) {
      if (!escaped && peek(i) == peek(at)) {
        emit(type, i + 1);
        return;
      }
      escaped = !escaped && peek(i) == '\\';
    }
    throw source.error(at, problem);
  }

  private int wordEnd(int from) {
    int end = from;
    while (isWordPart(end)) {
      end += Character.charCount(text.codePointAt(end));
    }
    char next = peek(end);
    if (end < text.length()
        && !isSpace(next)
        && ".,|:()".indexOf(next) < 0
        && !text.startsWith("}}", end)) {
      String hint = next == '-' ? "; read a key that holds a dash with index" : "";
      throw source.error(end, "bad character " + characterAt(end) + hint);
    }
    return end;
  }

  /** Takes all that might be a number; {@link Literals} decides whether it is one. */
  private int numberEnd(int from) {
    int end = skipOne(from, "+-");
    boolean hex = peek(end) == '0' && (peek(end + 1) == 'x' || peek(end + 1) == 'X');
    while (isWordPart(end) || peek(end) == '.') {
      boolean exponent = (hex ? "pP" : "eE").indexOf(peek(end)) >= 0;
      end += Character.charCount(text.codePointAt(end));
      end = exponent ? skipOne(end, "+-") : end;
    }
    return end;
  }

  private int skipOne(int index, String characters) {
    return characters.indexOf(peek(index)) >= 0 ? index + 1 : index;
  }

  private void emit(TokenType type, int end) {
    meter.take(BYTES_PER_TOKEN + end - at);
    tokens.add(new Token(type, text.substring(at, end), at, end, spaced));
    at = end;
    spaced = false;
  }

  private char peek(int index) {
    return index < text.length() ? text.charAt(index) : '\0';
  }

  private String characterAt(int index) {
    int c = text.codePointAt(index);
    return c > ' ' && c < 0x7F ? "'" + (char) c + "'" : "U+%04X".formatted(c);
  }

  private boolean isWordPart(int index) {
    return index < text.length()
        && (peek(index) == '_' || Character.isLetterOrDigit(text.codePointAt(index)));
  }

  private static boolean isSpace(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
