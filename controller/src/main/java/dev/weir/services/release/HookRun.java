package dev.weir.services.release;

/**
 * How far one hook got in an attempt at a first install.
 *
 * @param key tells the hook from the others of its event
 * @param name of its object; empty if the server made one up
 * @param manifest a digest of the hook
 * @param inputs a digest of the attempt's chart version and values
 */
record HookRun(String key, String name, String phase, String manifest, String inputs) {
  HookRun in(String newPhase) {
    return new HookRun(key, name, newPhase, manifest, inputs);
  }
}
