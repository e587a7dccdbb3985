package dev.weir.engines.template;

import static dev.weir.engines.template.Possible.UNKNOWN;

import dev.weir.engines.template.syntax.Expr;
import dev.weir.engines.template.syntax.Statement;
import dev.weir.engines.template.syntax.Template;
import dev.weir.values.fault.WeirException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds which keys of a chart's values its templates may read, without running them. It takes both
 * sides of every branch, so a key that only a switched-off feature reads counts as read.
 *
 * <p>It errs on one side only: what it cannot follow is marked as {@linkplain DataUse#isWhole read
 * whole}. The result is in the {@link DataUse} trees of the scopes.
 */
public final class ReadAnalysis {
  private static final int MOST_STEPS = 2_000_000;

  private static final int DEEPEST_CALL = 24;
  private static final int MOST_ROUNDS = 6;

  /** A chart's values, the templates to run with them, and its subcharts by name. */
  public record Scope(DataUse values, List<TemplateFile> files, Map<String, Scope> subcharts) {}

  private record Call(String template, Possible dot) {}

  /** Ends an analysis that takes too long, or has found that all values are used. */
  private static final class StopException extends RuntimeException {}

  private final Map<String, List<Template>> templates = new HashMap<>();
  private final Set<Call> seen = new HashSet<>();
  private final Set<Possible> tplDots = new HashSet<>();
  private final PossibleCalls calls = new PossibleCalls();
  private final DataUse top;
  private final Supplier<Stream<String>> texts;
  private @Nullable List<Template> parsedTexts;
  private long steps;
  private int depth;

  private ReadAnalysis(DataUse top, Supplier<Stream<String>> texts) {
    this.top = top;
    this.texts = texts;
  }

  /**
   * Marks what is read.
   *
   * @param files all whose definitions may be called
   * @param texts all that may be given to {@code tpl}
   */
  public static void run(
      Scope top, Collection<TemplateFile> files, Supplier<Stream<String>> texts) {
    ReadAnalysis analysis = new ReadAnalysis(top.values(), texts);
    files.forEach(analysis::define);
    try {
      analysis.enter(top);
    } catch (StopException | StackOverflowError _) {
      top.values().useWhole();
    }
  }

  private void define(TemplateFile file) {
    file.templates()
        .forEach((name, template) ->
            templates.computeIfAbsent(name, _ -> new ArrayList<>()).add(template));
  }

  /** Gives the scope's ".". */
  private Possible enter(Scope scope) {
    Map<String, Possible> subcharts = new HashMap<>();
    scope.subcharts().forEach((name, subchart) -> subcharts.put(name, enter(subchart)));
    Possible dot =
        calls.map(Map.of("Values", Possible.of(scope.values()), "Subcharts", calls.map(subcharts)));
    scope.files().forEach(file -> invoke(file.name(), dot));
    return dot;
  }

  private void invoke(String name, Possible dot) {
    if (dot.containers().isEmpty()) {
      return;
    }
    if (depth >= DEEPEST_CALL) {
      dot.useWhole();
    } else if (seen.add(new Call(name, dot))) {
      depth++;
      templates.getOrDefault(name, List.of()).forEach(one -> new Body(dot).run(one.body(), dot));
      depth--;
    }
  }

  /** A computed name stands for each that holds its constant parts, as in {@code "%s.labels"}. */
  private void include(Possible name, @Nullable Expr written, Possible dot) {
    if (name.constants() != null) {
      name.constants().forEach(constant -> invoke(constant, dot));
      return;
    }
    List<String> parts = written == null ? List.of() : constantPartsOf(written);
    List<String> matches =
        templates.keySet().stream()
            .filter(defined -> parts.stream().allMatch(defined::contains))
            .toList();
    step(templates.size());
    if (parts.isEmpty() || matches.isEmpty()) {
      dot.useWhole();
    } else {
      matches.forEach(match -> invoke(match, dot));
    }
  }

  private static List<String> constantPartsOf(Expr name) {
    if (!(name instanceof Expr.Pipeline pipeline)
        || pipeline.commands().size() != 1
        || !(pipeline.commands().getFirst().head() instanceof Expr.Function function)
        || !List.of("print", "printf").contains(function.name())) {
      return List.of();
    }
    return pipeline.commands().getFirst().arguments().stream()
        .flatMap(argument ->
            argument instanceof Expr.Constant constant
                ? Stream.of(constant.value().toString().split("%[^a-zA-Z]*[a-zA-Z]", -1))
                : Stream.empty())
        .filter(part -> !part.isEmpty())
        .toList();
  }

  /** Which text reaches which call is not followed: each is run with each ".". */
  private void tpl(Possible text, Possible dot) {
    if (text.constants() != null) {
      text.constants().stream().flatMap(this::parse).forEach(one -> runText(one, dot));
    }
    if (!tplDots.add(dot)) {
      return;
    }
    // Only the texts that name .Values or a template are run, so the rest of "." may all be read.
    for (Possible.Container container : dot.containers()) {
      if (container instanceof Possible.Built built) {
        built.useAllButValues();
      } else {
        container.useWhole();
      }
    }
    if (parsedTexts == null) {
      parsedTexts =
          texts
              .get()
              .filter(one -> Stream.of("Values", "include ", "template ").anyMatch(one::contains))
              .distinct()
              .flatMap(this::parse)
              .toList();
    }
    parsedTexts.forEach(one -> runText(one, dot));
  }

  private void runText(Template text, Possible dot) {
    new Body(dot).run(text.body(), dot);
  }

  private Stream<Template> parse(String text) {
    if (!text.contains("{{")) {
      return Stream.empty();
    }
    step(text.length() / 64);
    try {
      return TemplateFile.parse(Render.TPL_NAME, text).templates().values().stream();
    } catch (WeirException _) {
      // It is meant for another program, such as Alertmanager.
      return Stream.empty();
    }
  }

  private void step(int count) {
    steps += count;
    if (steps > MOST_STEPS || top.isWhole()) {
      throw new StopException();
    }
  }

  /** One call of a template. */
  private final class Body {
    private final List<String> names = new ArrayList<>();
    private final List<Possible> values = new ArrayList<>();

    Body(Possible dollar) {
      declare("$", dollar);
    }

    void run(List<Statement> statements, Possible dot) {
      int scope = names.size();
      for (Statement statement : statements) {
        switch (statement) {
          case Statement.Action(Expr.Pipeline pipeline) -> {
            Possible value = value(pipeline, dot);
            if (pipeline.variables().isEmpty()) {
              value.useWhole();
            }
          }
          case Statement.Branch branch -> branch(branch, dot);
          case Statement.Range range -> range(range, dot);
          case Statement.Invoke call ->
              invoke(call.name(), call.argument() == null ? UNKNOWN : value(call.argument(), dot));
          case Statement.Text _, Statement.Jump _ -> {}
        }
      }
      close(scope);
    }

    private void branch(Statement.Branch branch, Possible dot) {
      int scope = names.size();
      Possible condition = value(branch.condition(), dot);
      run(branch.then(), branch.movesDot() ? condition : dot);
      run(branch.otherwise(), dot);
      close(scope);
    }

    /** The body is run until it adds nothing to the variables around it. */
    private void range(Statement.Range range, Possible dot) {
      int scope = names.size();
      Possible element = result(range.pipeline(), dot).elements();
      List<String> variables = range.pipeline().variables();
      for (int i = 0; i < variables.size(); i++) {
        bind(range.pipeline(), i, i == variables.size() - 1 ? element : UNKNOWN);
      }
      List<Possible> before;
      int rounds = 0;
      do {
        before = List.copyOf(values);
        run(range.body(), element);
      } while (!before.equals(values) && ++rounds < MOST_ROUNDS);
      for (int i = 0; i < before.size(); i++) {
        if (!before.get(i).equals(values.get(i))) {
          values.get(i).useWhole();
        }
      }
      run(range.otherwise(), dot);
      close(scope);
    }

    private Possible value(Expr expr, Possible dot) {
      Possible value =
          switch (expr) {
            case Expr.Dot _ -> dot;
            case Expr.Nil _ -> Possible.NOTHING;
            case Expr.Constant constant -> Possible.constant(constant.value().toString());
            case Expr.Numeral number -> Possible.constant(String.valueOf(number.integer()));
            case Expr.Variable variable -> {
              int at = names.lastIndexOf(variable.name());
              yield at < 0 ? UNKNOWN : values.get(at);
            }
            case Expr.Function function -> calls.call(function.name(), List.of(), false);
            case Expr.Chain chain -> chain(chain, dot);
            case Expr.Pipeline pipeline -> {
              Possible result = result(pipeline, dot);
              for (int i = 0; i < pipeline.variables().size(); i++) {
                bind(pipeline, i, result);
              }
              yield result;
            }
          };
      step(1 + value.size());
      return value;
    }

    private Possible chain(Expr.Chain chain, Possible dot) {
      Possible value = value(chain.receiver(), dot);
      for (String name : chain.names()) {
        // The methods of .Values.
        switch (name) {
          case "AsMap" -> {}
          case "YAML", "Table", "PathValue" -> value.useWhole();
          default -> value = value.get(name);
        }
      }
      return value;
    }

    private Possible result(Expr.Pipeline pipeline, Possible dot) {
      Possible piped = null;
      for (Expr.Command command : pipeline.commands()) {
        List<Possible> args = new ArrayList<>();
        command.arguments().forEach(argument -> args.add(value(argument, dot)));
        if (piped != null) {
          args.add(piped);
        }
        if (command.head() instanceof Expr.Function function) {
          piped = call(function.name(), command.arguments(), args);
        } else {
          args.forEach(Possible::useWhole);
          piped = value(command.head(), dot);
        }
      }
      return piped == null ? UNKNOWN : piped;
    }

    private Possible call(String function, List<Expr> written, List<Possible> args) {
      Expr first = written.isEmpty() ? null : written.getFirst();
      if (args.size() == 2 && function.equals("include")) {
        include(args.getFirst(), first, args.getLast());
      } else if (args.size() == 2 && function.equals("tpl")) {
        tpl(args.getFirst(), args.getLast());
      } else {
        return calls.call(function, args, first != null && isNew(first));
      }
      return UNKNOWN;
    }

    private static boolean isNew(Expr expr) {
      return expr instanceof Expr.Pipeline pipeline
          ? pipeline.variables().isEmpty() && isNew(pipeline.commands().getLast().head())
          : expr instanceof Expr.Function function
              && List.of("dict", "deepCopy", "mustDeepCopy", "fromYaml").contains(function.name());
    }

    /** An assignment may be in a branch that is not taken, so the old value stays possible. */
    private void bind(Expr.Pipeline pipeline, int index, Possible value) {
      String name = pipeline.variables().get(index);
      int at = pipeline.assigns() ? names.lastIndexOf(name) : -1;
      if (at < 0) {
        declare(name, value);
      } else {
        values.set(at, values.get(at).or(value));
      }
    }

    private void declare(String name, Possible value) {
      names.add(name);
      values.add(value);
    }

    private void close(int scope) {
      names.subList(scope, names.size()).clear();
      values.subList(scope, values.size()).clear();
    }
  }
}
