package dev.weir.engines.template;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One call of a function with a random result, described so that a later render can recognise it
 * although the values or other parts of the templates have changed.
 *
 * @param call the function's name and its arguments, which may be secret
 * @param file the template file that is being rendered
 * @param items the item of each enclosing {@code range}, such as a user's name
 * @param site the text of the calling line, and of each line that included it
 * @param lifetime how long the result is valid, if it is a certificate
 */
public record Draw(
    List<String> call,
    String file,
    List<String> items,
    List<String> site,
    Optional<Duration> lifetime) {}
