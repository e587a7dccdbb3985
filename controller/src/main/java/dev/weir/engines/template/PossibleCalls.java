package dev.weir.engines.template;

import static dev.weir.engines.template.Possible.NOTHING;
import static dev.weir.engines.template.Possible.UNKNOWN;
import static dev.weir.engines.template.Possible.anyOf;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What each function does with the maps and lists that it is given. One that is not named here is
 * taken to read all of them, which can hide an unread key but never invents one.
 */
final class PossibleCalls {
  /** Equal contents give one container, so that a call with them is known again. */
  private final Map<Possible.Contents, Possible> built = new HashMap<>();

  Possible map(Map<String, Possible> named) {
    return build(named, NOTHING, true);
  }

  private Possible build(Map<String, Possible> named, Possible unnamed, boolean isMap) {
    return built.computeIfAbsent(
        new Possible.Contents(named, unnamed, isMap),
        contents -> Possible.of(new Possible.Built(contents)));
  }

  /** Takes whether the first argument was made for this call, so that nothing else sees it. */
  Possible call(String function, List<Possible> args, boolean firstIsNew) {
    if (args.isEmpty()) {
      return function.equals("list") ? list(args) : UNKNOWN;
    }
    Possible first = args.getFirst();
    List<Possible> rest = args.subList(1, args.size());
    return switch (function) {
      case "not", "empty", "len", "kindIs", "kindOf", "typeIs", "typeIsLike", "typeOf" -> UNKNOWN;
      case "eq", "ne" -> UNKNOWN;
      case "and", "or", "default", "coalesce", "deepCopy", "mustDeepCopy" -> anyOf(args);
      case "ternary" -> anyOf(args.subList(0, args.size() - 1));
      case "required" -> args.getLast();
      case "index", "get" -> follow(first, rest);
      case "dig" ->
          follow(args.getLast(), args.subList(0, Math.max(0, args.size() - 2)))
              .or(args.get(Math.max(0, args.size() - 2)));
      case "pluck" -> listOf(anyOf(rest).get(first));
      case "hasKey" -> {
        rest.forEach(first::get);
        yield UNKNOWN;
      }
      case "pick", "omit", "unset" -> {
        rest.forEach(first::get);
        yield first;
      }
      case "keys" -> {
        args.forEach(Possible::elements);
        yield UNKNOWN;
      }
      case "dict" -> dict(args);
      case "list", "tuple" -> list(args);
      case "first" -> first.get("0");
      case "last" -> first.elements();
      case "values", "concat", "compact", "rest", "initial", "reverse" ->
          listOf(anyOf(args).elements());
      case "append", "mustAppend", "prepend", "mustPrepend" ->
          listOf(first.elements().or(anyOf(rest)));
      case "merge", "mustMerge", "mergeOverwrite", "mustMergeOverwrite" -> {
        // The first map is changed in place, and whoever else holds it is not followed.
        if (!firstIsNew) {
          rest.forEach(Possible::useWhole);
        }
        yield anyOf(args);
      }
      case "set" -> {
        args.getLast().useWhole();
        yield first;
      }
      default -> {
        args.forEach(Possible::useWhole);
        yield UNKNOWN;
      }
    };
  }

  private static Possible follow(Possible start, List<Possible> keys) {
    Possible found = start;
    for (Possible key : keys) {
      found = found.get(key);
    }
    return found;
  }

  private Possible dict(List<Possible> args) {
    Map<String, Possible> named = new HashMap<>();
    Possible unnamed = NOTHING;
    for (int i = 0; i + 1 < args.size(); i += 2) {
      Set<String> keys = args.get(i).constants();
      if (keys != null && keys.size() == 1) {
        named.put(keys.iterator().next(), args.get(i + 1));
      } else {
        unnamed = unnamed.or(args.get(i + 1));
      }
    }
    return build(named, unnamed, true);
  }

  private Possible list(List<Possible> items) {
    Map<String, Possible> named = new HashMap<>();
    items.forEach(item -> named.put(Integer.toString(named.size()), item));
    return build(named, NOTHING, false);
  }

  private Possible listOf(Possible items) {
    return build(Map.of(), items, false);
  }
}
