package dev.weir.values.tree;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Notes every question put to a tree, misses too, so that a pure build need not be run again. */
public final class RecordingTree implements Tree {
  private final Tree tree;
  private final Map<Question, String> answers = new ConcurrentHashMap<>();

  public RecordingTree(Tree tree) {
    this.tree = tree;
  }

  /** What a build read. A tree that gives the same answers gives the same build. */
  public static final class Reads {
    private static final int BYTES_PER_ANSWER = 200;

    private final Map<Question, String> answers;

    private Reads(Map<Question, String> answers) {
      this.answers = Map.copyOf(answers);
    }

    public long heapSize() {
      return (long) BYTES_PER_ANSWER * answers.size();
    }

    /** The paths whose content was asked for. */
    public List<String> files() {
      return answers.keySet().stream()
          .filter(question -> question.kind() == Kind.CONTENT)
          .map(Question::path)
          .toList();
    }

    public boolean unchangedIn(Tree other) {
      return answers.entrySet().stream()
          .allMatch(read -> read.getKey().askOf(other).equals(read.getValue()));
    }
  }

  private enum Kind {
    CONTENT,
    LISTING,
    IS_DIRECTORY
  }

  private record Question(Kind kind, String path) {
    String askOf(Tree tree) {
      return switch (kind) {
        case CONTENT -> tree.file(path).map(Blob::fingerprint).orElse("");
        case LISTING ->
            tree.list(path).map(entries -> Digests.sha256(entries.toString())).orElse("");
        case IS_DIRECTORY -> Boolean.toString(tree.isDirectory(path));
      };
    }
  }

  public Reads reads() {
    return new Reads(answers);
  }

  @Override
  public Optional<Blob> file(String path) {
    note(Kind.CONTENT, path);
    return tree.file(path);
  }

  @Override
  public Optional<List<Entry>> list(String path) {
    note(Kind.LISTING, path);
    return tree.list(path);
  }

  @Override
  public boolean isDirectory(String path) {
    note(Kind.IS_DIRECTORY, path);
    return tree.isDirectory(path);
  }

  private void note(Kind kind, String path) {
    answers.computeIfAbsent(new Question(kind, path), question -> question.askOf(tree));
  }
}
