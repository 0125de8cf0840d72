#pragma once

#include "backends/Backend.h"

namespace ompspirv {

/// Holds back the launches of a time loop until they fill a batch, where a driver takes a batch for
/// less than its launches.
///
/// A *run* is launches that follow each other closely, with no other command or wait between them.
/// Holding pays only if the batch fills, so runs are taken to be as long as the last one, and one
/// that goes on beyond that as likely to go on further. A run's first launch is never held, so the
/// device has work meanwhile.
class Batcher {
public:
  Batcher(DriverStream &stream, size_t batchSize) : stream(stream), batch(batchSize) {}

  void launch(DriverProgram &program, const Grid &grid, std::span<const uint64_t> arguments);
  /// Starts what is held. Call it before any other use of the stream.
  void endRun();
  void discard() { heldCount = runLength = 0; }

private:
  [[nodiscard]] bool expectsFullBatch() const;
  void launchSingly();

  DriverStream &stream;
  /// Its elements keep their storage.
  std::vector<Launch> batch;
  size_t heldCount = 0;
  uint64_t runLength = 0;
  uint64_t lastRunLength = 0;
  uint64_t lastLaunchTime = 0;
};

} // namespace ompspirv
