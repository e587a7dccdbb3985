package dev.weir.features.console;

import dev.weir.clients.git.LocalRepository;
import dev.weir.services.artifact.Artifacts;
import dev.weir.services.query.Overviews;
import dev.weir.services.query.RecentReads;
import dev.weir.services.query.RevisionDiffs;
import dev.weir.services.query.Viewer;
import java.util.Optional;
import java.util.function.Function;

/**
 * What all viewers share.
 *
 * @param checkout the clone that {@code weir ui} runs in, if it runs in one
 * @param downloads opens the URL of an artifact for a viewer
 * @param recent keeps costly reads, for each viewer apart
 */
public record Backend(
    String clusterName,
    Overviews overviews,
    Optional<LocalRepository> checkout,
    Function<Viewer, Artifacts.Download> downloads,
    RecentReads recent,
    RevisionDiffs diffs) {}
