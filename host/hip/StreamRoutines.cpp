// Streams, and the graphs that are captured from them. A graph is a list of commands, which a
// launch gives to one stream again.
#include "host/hip/Stream.h"

using namespace ompspirv::hip;

namespace {

using Graphs = Handles<Graph, hipGraph_t>;
using ExecutableGraphs = Handles<Graph, hipGraphExec_t>;

/// The function runs on the calling thread, which waits for the stream first.
template <class Function>
hipError_t callInTurn(hipStream_t stream, bool isGiven, const Function &function) {
  return attempt([&] {
    require(isGiven);
    Stream::find(stream)->runOrCapture([function](Stream &on) {
      on.waitForTurn();
      function();
    });
  });
}

} // namespace

hipError_t hipStreamCreate(hipStream_t *stream) {
  return hipStreamCreateWithFlags(stream, hipStreamDefault);
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags) {
  return attempt([&] {
    require(stream != nullptr && flags <= hipStreamNonBlocking);
    Device &device = Device::current();
    device.defaultStream();
    *stream = Streams::get().add(std::make_shared<Stream>(
        device, flags == hipStreamDefault ? Stream::Kind::Blocking : Stream::Kind::NonBlocking));
  });
}

// There is one priority, and HIP brings any other into the range.
hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags, int /*priority*/) {
  return hipStreamCreateWithFlags(stream, flags);
}

hipError_t hipDeviceGetStreamPriorityRange(int *least, int *greatest) {
  for (int *bound : {least, greatest})
    if (bound != nullptr)
      *bound = 0;
  return hipSuccess;
}

hipError_t hipStreamGetPriority(hipStream_t stream, int *priority) {
  return attempt([&] {
    Stream::find(stream);
    result(priority) = 0;
  });
}

hipError_t hipStreamGetFlags(hipStream_t stream, unsigned *flags) {
  return attempt([&] {
    const bool isApart = Stream::find(stream)->kind == Stream::Kind::NonBlocking;
    result(flags) = isApart ? hipStreamNonBlocking : hipStreamDefault;
  });
}

hipError_t hipStreamDestroy(hipStream_t stream) {
  return attempt([&] {
    const std::shared_ptr<Stream> removed = Streams::get().remove(stream);
    if (!hasEnded())
      removed->wait();
  });
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
  return attempt([&] { Stream::find(stream)->synchronize(); });
}

hipError_t hipStreamQuery(hipStream_t stream) {
  bool isIdle = true;
  const hipError_t status = attempt([&] { isIdle = Stream::find(stream)->isIdle(); });
  return isIdle ? status : hipErrorNotReady;
}

hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void *data) {
  return callInTurn(stream, function != nullptr, [=] { function(data); });
}

hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void *data,
                                unsigned flags) {
  return callInTurn(stream, callback != nullptr && flags == 0,
                    [=] { callback(stream, hipSuccess, data); });
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode /*mode*/) {
  return attempt([&] {
    const std::shared_ptr<Stream> found = Stream::find(stream);
    require(found->kind != Stream::Kind::Default, hipErrorStreamCaptureUnsupported);
    require(!found->capture, hipErrorIllegalState);
    found->capture = std::make_shared<Graph>();
    found->beganCapture = true;
  });
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph) {
  return attempt([&] {
    const std::shared_ptr<Stream> found = Stream::find(stream);
    const std::shared_ptr<Graph> captured = found->capture;
    require(graph != nullptr);
    require(captured != nullptr, hipErrorIllegalState);
    require(found->beganCapture, hipErrorStreamCaptureUnmatched);
    found->beganCapture = false;
    for (const auto &[handle, joined] : createdStreams(found->device))
      if (joined->capture == captured)
        joined->capture = nullptr;
    *graph = Graphs::get().add(std::make_shared<Graph>(std::move(*captured)));
  });
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status) {
  return attempt([&] {
    result(status) =
        Stream::find(stream)->capture ? hipStreamCaptureStatusActive : hipStreamCaptureStatusNone;
  });
}

hipError_t hipGraphInstantiate(hipGraphExec_t *executable, hipGraph_t graph,
                               hipGraphNode_t * /*faultyNode*/, char * /*log*/,
                               size_t /*logSize*/) {
  return hipGraphInstantiateWithFlags(executable, graph, 0);
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *executable, hipGraph_t graph,
                                        unsigned long long /*flags*/) {
  return attempt([&] {
    require(executable != nullptr);
    *executable = ExecutableGraphs::get().add(Graphs::get().find(graph));
  });
}

hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream) {
  return attempt([&] {
    const std::shared_ptr<Graph> graph = ExecutableGraphs::get().find(executable);
    const std::shared_ptr<Stream> found = Stream::find(stream);
    for (const auto &command : graph->commands)
      found->runOrCapture(command);
  });
}

hipError_t hipGraphExecDestroy(hipGraphExec_t executable) {
  return attempt([&] { ExecutableGraphs::get().remove(executable); });
}

hipError_t hipGraphDestroy(hipGraph_t graph) {
  return attempt([&] { Graphs::get().remove(graph); });
}
