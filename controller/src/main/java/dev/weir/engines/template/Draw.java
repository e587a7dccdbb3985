package dev.weir.engines.template;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One call of a function with a random result.
 *
 * @param call the function's name and its arguments, which may be secret
 * @param lifetime how long the result is valid, if it is a certificate
 */
public record Draw(List<String> call, Optional<Duration> lifetime) {}
