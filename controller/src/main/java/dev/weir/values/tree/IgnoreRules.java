package dev.weir.values.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Which files stay out of an artifact. The syntax is gitignore's and the last match wins, but
 * unlike in Git a later rule can bring back a file below an excluded directory.
 */
public final class IgnoreRules {
  public static final String FILE = ".sourceignore";
  private static final List<Rule> ALWAYS =
      rules("", ".git/\n.gitignore\n.gitmodules\n.gitattributes");
  private static final List<Rule> DEFAULTS =
      rules(
          "",
          """
          *.jpg
          *.jpeg
          *.gif
          *.png
          *.wmv
          *.flv
          *.tar.gz
          *.zip
          .github/
          .circleci/
          .travis.yml
          .gitlab-ci.yml
          appveyor.yml
          .drone.yml
          cloudbuild.yaml
          codeship-services.yml
          codeship-steps.yml
          .goreleaser.yml
          .sops.yaml
          .flux.yaml
          """);

  private final List<Rule> lastFirst;

  /** Where in that list the rules of a further folder belong; none if no files are read. */
  private final OptionalInt nested;

  private IgnoreRules(List<Rule> lastFirst, OptionalInt nested) {
    this.lastFirst = List.copyOf(lastFirst);
    this.nested = nested;
  }

  /** Exactly the given lines, with no defaults. */
  public static IgnoreRules parse(String lines) {
    return new IgnoreRules(rules("", lines).reversed(), OptionalInt.empty());
  }

  /**
   * The rules of a Git or OCI source: its {@code .sourceignore} files from the root down, then
   * {@code spec.ignore}. The defaults apply only if neither holds a rule.
   */
  public static IgnoreRules ofSource(Tree tree, @Nullable String specIgnore) {
    List<Rule> own = new ArrayList<>();
    collect(tree instanceof Links links ? links.ignoreFiles() : tree, "", own);
    List<Rule> ofSpec = rules("", Objects.toString(specIgnore, ""));
    own.addAll(ofSpec);
    List<Rule> all = new ArrayList<>(ALWAYS);
    all.addAll(own.isEmpty() ? DEFAULTS : own);
    return new IgnoreRules(all.reversed(), OptionalInt.of(ofSpec.size()));
  }

  /** The rules inside a linked folder, which brings its own {@code .sourceignore}. */
  IgnoreRules entering(String folder, Supplier<Optional<Blob>> ignoreFile) {
    List<Rule> added = nested.isEmpty() ? List.of() : rulesIn(folder, ignoreFile.get());
    if (added.isEmpty()) {
      return this;
    }
    List<Rule> all = new ArrayList<>(lastFirst);
    all.addAll(nested.getAsInt(), added.reversed());
    return new IgnoreRules(all, nested);
  }

  /** A broken link in some folder must not fail the source. A scan of that folder tells of it. */
  private static List<Rule> rulesIn(String directory, Optional<Blob> ignoreFile) {
    return ignoreFile
        .filter(blob -> directory.isEmpty() || !(blob instanceof BrokenLink))
        .map(blob -> rules(directory, new String(blob.bytes(), UTF_8)))
        .orElse(List.of());
  }

  private static void collect(Tree tree, String directory, List<Rule> rules) {
    rules.addAll(rulesIn(directory, tree.file(TreePath.join(directory, FILE))));
    for (Tree.Entry entry : tree.list(directory).orElse(List.of())) {
      if (entry.directory()) {
        collect(tree, TreePath.join(directory, entry.name()), rules);
      }
    }
  }

  private static List<Rule> rules(String directory, String lines) {
    return lines
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(line -> Rule.parse(directory, line))
        .toList();
  }

  public boolean ignores(String file) {
    String[] names = file.split("/", -1);
    for (Rule rule : lastFirst) {
      if (rule.matches(names)) {
        return !rule.negated();
      }
    }
    return false;
  }

  /** Whether every file below a folder is ignored, whatever its name. */
  boolean ignoresFolder(String folder) {
    String[] names = folder.split("/", -1);
    for (Rule rule : lastFirst) {
      if (rule.negated() ? rule.mayMatchBelow(names) : rule.matchesAllBelow(names)) {
        return !rule.negated();
      }
    }
    return false;
  }

  /**
   * A link may stand for a folder, so it stays while a rule could keep a file below it. Otherwise
   * {@code *} and {@code !*.yaml} would hide from a scan that the link to an app has broken.
   */
  boolean leavesOut(String path, Blob blob) {
    return switch (blob) {
      case SymbolicLink _ -> ignores(path) && ignoresFolder(path);
      case BrokenLink link -> ignoresFolder(path) || (link.external() && ignores(path));
      default -> ignores(path);
    };
  }

  /** The tree without the ignored files. */
  public Tree filter(Tree tree) {
    if (tree instanceof Links links) {
      return links.without(this);
    }
    Map<String, Blob> kept = new HashMap<>(MemoryTree.filesOf(tree));
    boolean changed = kept.entrySet().removeIf(file -> leavesOut(file.getKey(), file.getValue()));
    return !changed && tree instanceof MemoryTree ? tree : new MemoryTree(kept);
  }

  private record Rule(
      List<String> scope,
      List<String> globs,
      boolean anchored,
      boolean directoryOnly,
      boolean negated) {

    static Rule parse(String directory, String line) {
      boolean negated = line.startsWith("!");
      String text = negated ? line.substring(1) : line;
      text = text.endsWith("\\ ") ? text : text.stripTrailing();
      boolean directoryOnly = text.endsWith("/");
      text = directoryOnly ? text.substring(0, text.length() - 1) : text;
      // "a/**" is everything inside a, but not a file called a.
      List<String> globs = names(text.endsWith("/**") ? text + "/*" : text);
      return new Rule(names(directory), globs, text.contains("/"), directoryOnly, negated);
    }

    private static List<String> names(String path) {
      return List.of(path.split("/", -1)).stream().filter(name -> !name.isEmpty()).toList();
    }

    /** Whether the rule names the file or a directory above it. */
    boolean matches(String[] file) {
      return matches(file, directoryOnly ? file.length - 1 : file.length);
    }

    /** Whether it names the folder, one above it, or as {@code docs/*} does all that is in it. */
    boolean matchesAllBelow(String[] folder) {
      String[] child = Arrays.copyOf(folder, folder.length + 1);
      child[folder.length] = "any";
      return matches(folder, folder.length)
          || (!globs.isEmpty() && globs.getLast().equals("*") && matches(child));
    }

    /** False only if it can name no file below the folder. */
    boolean mayMatchBelow(String[] folder) {
      for (int i = 0; i < folder.length; i++) {
        int glob = i - scope.size();
        if (glob >= 0 && (!anchored || glob == globs.size() || globs.get(glob).equals("**"))) {
          return true;
        }
        if (glob < 0
            ? !scope.get(i).equals(folder[i])
            : !Glob.matches(globs.get(glob), folder[i])) {
          return false;
        }
      }
      return true;
    }

    private boolean matches(String[] file, int end) {
      if (globs.isEmpty() || end <= scope.size()) {
        return false;
      }
      for (int i = 0; i < scope.size(); i++) {
        if (!scope.get(i).equals(file[i])) {
          return false;
        }
      }
      return anchored ? matchesFromScope(file, end) : matchesAnyName(file, end);
    }

    private boolean matchesAnyName(String[] file, int end) {
      for (int i = scope.size(); i < end; i++) {
        if (Glob.matches(globs.getFirst(), file[i])) {
          return true;
        }
      }
      return false;
    }

    private boolean matchesFromScope(String[] file, int end) {
      BitSet reached = new BitSet();
      reached.set(scope.size());
      for (String glob : globs) {
        BitSet next = new BitSet();
        for (int i = reached.nextSetBit(0); i >= 0; i = reached.nextSetBit(i + 1)) {
          if (glob.equals("**")) {
            next.set(i, end + 1);
          } else if (i < end && Glob.matches(glob, file[i])) {
            next.set(i + 1);
          }
        }
        reached = next;
      }
      return !reached.isEmpty();
    }
  }
}
