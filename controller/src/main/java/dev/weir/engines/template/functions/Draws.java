package dev.weir.engines.template.functions;

import dev.weir.engines.template.format.Printer;
import dev.weir.engines.template.value.Args;
import dev.weir.engines.template.value.Deferred;
import dev.weir.engines.template.value.GoFunction.Body;
import dev.weir.engines.template.value.GoInt;
import dev.weir.engines.template.value.GoType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * Declares the functions whose results are random. Each call goes through {@link Context#draw}, so
 * that the render's surroundings may answer with the result of an earlier render.
 */
record Draws(Table table) {
  /** A function that returns a string. */
  void text(String name, Body<Context> body, GoType... parameters) {
    table.add(name, (c, a) -> printed(name, body, c, a), parameters);
  }

  /** A function that returns an int. */
  void number(String name, Body<Context> body, GoType... parameters) {
    table.add(name, (c, a) -> GoInt.of(Long.parseLong(printed(name, body, c, a))), parameters);
  }

  /** A function that returns a string which takes long to make, and that refuses no argument. */
  void deferred(String name, Body<Context> body, GoType... parameters) {
    table.add(
        name,
        (c, a) -> {
          Supplier<List<String>> fresh =
              () -> new LazyTexts(() -> List.of(Printer.text(body.call(c, a))));
          List<String> texts = c.draw(() -> callOf(name, a), Optional.empty(), fresh);
          return new Deferred(() -> texts.get(0));
        },
        parameters);
  }

  /** A function that returns a certificate and its key. Its one int is the lifetime in days. */
  void certificate(
      String name, BiFunction<Context, Args, List<String>> body, GoType... parameters) {
    int days = List.of(parameters).indexOf(GoType.INT);
    table.add(
        name,
        (c, a) ->
            new CertificatePair(
                c.draw(
                    () -> callOf(name, a),
                    Optional.of(lifetimeOf(a.integer(days))),
                    () -> body.apply(c, a))),
        parameters);
  }

  /** Sprig counts in nanoseconds, which wrap round after 292 years. */
  static Duration lifetimeOf(long days) {
    return Duration.ofNanos(days * Duration.ofDays(1).toNanos());
  }

  private static String printed(String name, Body<Context> body, Context context, Args args) {
    return context
        .draw(
            () -> callOf(name, args),
            Optional.empty(),
            () -> List.of(Printer.text(body.call(context, args))))
        .getFirst();
  }

  private static List<String> callOf(String name, Args args) {
    List<String> call = new ArrayList<>(List.of(name));
    args.from(0).forEach(argument -> call.add(Printer.text(argument)));
    return call;
  }
}
