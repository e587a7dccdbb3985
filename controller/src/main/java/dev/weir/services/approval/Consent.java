package dev.weir.services.approval;

/**
 * What a person agrees to.
 *
 * @param override whether the change may also go outside its windows
 * @param reason why; may be empty unless it is an override
 */
public record Consent(boolean override, String reason) {}
