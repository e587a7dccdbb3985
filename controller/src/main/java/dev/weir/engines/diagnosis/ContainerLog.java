package dev.weir.engines.diagnosis;

/**
 * Names a log that is worth reading.
 *
 * @param previous whether it is that of the container's last run, as with {@code kubectl logs -p}
 */
public record ContainerLog(String namespace, String pod, String container, boolean previous) {}
