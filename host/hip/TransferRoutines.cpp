// HIP's many ways to ask for a copy or a fill.
#include "host/hip/Modules.h"
#include "host/hip/Transfers.h"

using namespace ompspirv::hip;

namespace {

/// The stream of a call, and whether that is one of those that wait.
struct Turn {
  hipStream_t stream;
  bool waits = false;
};
constexpr Turn atOnce{nullptr, true};

Rows rowsAt(const void *first, size_t pitch = 0) {
  return {static_cast<char *>(const_cast<void *>(first)), pitch};
}

Rows rowsAt(hipPitchedPtr box, hipPos corner = {}) {
  const size_t slicePitch = box.pitch * box.ysize;
  require(box.ptr != nullptr);
  return {static_cast<char *>(box.ptr) + corner.z * slicePitch + corner.y * box.pitch + corner.x,
          box.pitch, slicePitch};
}

void copyBox(Rows to, Rows from, hipExtent extent, hipMemcpyKind kind, Turn turn) {
  require(static_cast<unsigned>(kind) <= hipMemcpyDefault, hipErrorInvalidMemcpyDirection);
  copy(*Stream::find(turn.stream), to, from, extent, turn.waits);
}

hipError_t copyBytes(void *to, const void *from, size_t size, hipMemcpyKind kind, Turn turn) {
  return attempt([&] { copyBox(rowsAt(to), rowsAt(from), {size, 1, 1}, kind, turn); });
}

hipError_t copyRows(Rows to, Rows from, size_t width, size_t height, hipMemcpyKind kind,
                    Turn turn) {
  return attempt([&] { copyBox(to, from, {width, height, 1}, kind, turn); });
}

hipError_t copySlices(const hipMemcpy3DParms *box, Turn turn) {
  return attempt([&] {
    require(box != nullptr && box->srcArray == nullptr && box->dstArray == nullptr);
    copyBox(rowsAt(box->dstPtr, box->dstPos), rowsAt(box->srcPtr, box->srcPos), box->extent,
            box->kind, turn);
  });
}

Rows partOfSymbol(const void *symbol, size_t offset, size_t size, Turn turn) {
  const std::span<char> variable = findVariable(Stream::find(turn.stream)->device, symbol);
  require(offset <= variable.size() && size <= variable.size() - offset);
  return rowsAt(variable.data() + offset);
}

hipError_t copyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                        hipMemcpyKind kind, Turn turn) {
  return attempt([&] {
    copyBox(partOfSymbol(symbol, offset, size, turn), rowsAt(from), {size, 1, 1}, kind, turn);
  });
}

hipError_t copyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                          hipMemcpyKind kind, Turn turn) {
  return attempt([&] {
    copyBox(rowsAt(to), partOfSymbol(symbol, offset, size, turn), {size, 1, 1}, kind, turn);
  });
}

/// The extent's width counts values.
template <class Value>
void fillBox(Rows to, Value value, hipExtent extent, Turn turn) {
  require(!__builtin_mul_overflow(extent.width, sizeof value, &extent.width));
  fill(*Stream::find(turn.stream), to, {reinterpret_cast<const char *>(&value), sizeof value},
       extent, turn.waits);
}

template <class Value>
hipError_t fillValues(void *to, Value value, size_t count, Turn turn) {
  return attempt([&] { fillBox(rowsAt(to), value, {count, 1, 1}, turn); });
}

hipError_t fillSlices(hipPitchedPtr to, int byte, hipExtent extent, Turn turn) {
  return attempt([&] { fillBox(rowsAt(to), static_cast<char>(byte), extent, turn); });
}

} // namespace

hipError_t hipMemcpy(void *to, const void *from, size_t size, hipMemcpyKind kind) {
  return copyBytes(to, from, size, kind, atOnce);
}
hipError_t hipMemcpyAsync(void *to, const void *from, size_t size, hipMemcpyKind kind,
                          hipStream_t stream) {
  return copyBytes(to, from, size, kind, {stream});
}
hipError_t hipMemcpyWithStream(void *to, const void *from, size_t size, hipMemcpyKind kind,
                               hipStream_t stream) {
  return copyBytes(to, from, size, kind, {stream, true});
}

hipError_t hipMemcpyHtoD(hipDeviceptr_t to, const void *from, size_t size) {
  return hipMemcpy(to, from, size, hipMemcpyHostToDevice);
}
hipError_t hipMemcpyDtoH(void *to, hipDeviceptr_t from, size_t size) {
  return hipMemcpy(to, from, size, hipMemcpyDeviceToHost);
}
hipError_t hipMemcpyDtoD(hipDeviceptr_t to, hipDeviceptr_t from, size_t size) {
  return hipMemcpy(to, from, size, hipMemcpyDeviceToDevice);
}
hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, const void *from, size_t size,
                              hipStream_t stream) {
  return hipMemcpyAsync(to, from, size, hipMemcpyHostToDevice, stream);
}
hipError_t hipMemcpyDtoHAsync(void *to, hipDeviceptr_t from, size_t size, hipStream_t stream) {
  return hipMemcpyAsync(to, from, size, hipMemcpyDeviceToHost, stream);
}
hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t size,
                              hipStream_t stream) {
  return hipMemcpyAsync(to, from, size, hipMemcpyDeviceToDevice, stream);
}

hipError_t hipMemcpyPeer(void *to, int toDevice, const void *from, int fromDevice, size_t size) {
  return hipMemcpyPeerAsync(to, toDevice, from, fromDevice, size, nullptr);
}
hipError_t hipMemcpyPeerAsync(void *to, int toDevice, const void *from, int fromDevice, size_t size,
                              hipStream_t stream) {
  return attempt([&] {
    Device::numbered(toDevice);
    Device::numbered(fromDevice);
    copyBox(rowsAt(to), rowsAt(from), {size, 1, 1}, hipMemcpyDeviceToDevice, {stream});
  });
}

hipError_t hipMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                       size_t height, hipMemcpyKind kind) {
  return copyRows(rowsAt(to, toPitch), rowsAt(from, fromPitch), width, height, kind, atOnce);
}
hipError_t hipMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
                            size_t width, size_t height, hipMemcpyKind kind, hipStream_t stream) {
  return copyRows(rowsAt(to, toPitch), rowsAt(from, fromPitch), width, height, kind, {stream});
}
hipError_t hipMemcpy3D(const hipMemcpy3DParms *copy) { return copySlices(copy, atOnce); }
hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms *copy, hipStream_t stream) {
  return copySlices(copy, {stream});
}

hipError_t hipMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                             hipMemcpyKind kind) {
  return copyToSymbol(symbol, from, size, offset, kind, atOnce);
}
hipError_t hipMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size, size_t offset,
                                  hipMemcpyKind kind, hipStream_t stream) {
  return copyToSymbol(symbol, from, size, offset, kind, {stream});
}
hipError_t hipMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                               hipMemcpyKind kind) {
  return copyFromSymbol(to, symbol, size, offset, kind, atOnce);
}
hipError_t hipMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                    hipMemcpyKind kind, hipStream_t stream) {
  return copyFromSymbol(to, symbol, size, offset, kind, {stream});
}
hipError_t hipGetSymbolAddress(void **address, const void *symbol) {
  return attempt([&] { result(address) = findVariable(Device::current(), symbol).data(); });
}
hipError_t hipGetSymbolSize(size_t *size, const void *symbol) {
  return attempt([&] { result(size) = findVariable(Device::current(), symbol).size(); });
}

hipError_t hipMemset(void *to, int byte, size_t size) { return hipMemsetD8(to, byte, size); }
hipError_t hipMemsetAsync(void *to, int byte, size_t size, hipStream_t stream) {
  return hipMemsetD8Async(to, byte, size, stream);
}
hipError_t hipMemsetD8(hipDeviceptr_t to, unsigned char value, size_t count) {
  return fillValues(to, value, count, atOnce);
}
hipError_t hipMemsetD16(hipDeviceptr_t to, unsigned short value, size_t count) {
  return fillValues(to, value, count, atOnce);
}
hipError_t hipMemsetD32(hipDeviceptr_t to, int value, size_t count) {
  return fillValues(to, value, count, atOnce);
}
hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count,
                            hipStream_t stream) {
  return fillValues(to, value, count, {stream});
}
hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count,
                             hipStream_t stream) {
  return fillValues(to, value, count, {stream});
}
hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream) {
  return fillValues(to, value, count, {stream});
}
hipError_t hipMemset2D(void *to, size_t pitch, int byte, size_t width, size_t height) {
  return fillSlices({to, pitch}, byte, {width, height, 1}, atOnce);
}
hipError_t hipMemset2DAsync(void *to, size_t pitch, int byte, size_t width, size_t height,
                            hipStream_t stream) {
  return fillSlices({to, pitch}, byte, {width, height, 1}, {stream});
}
hipError_t hipMemset3D(hipPitchedPtr to, int byte, hipExtent extent) {
  return fillSlices(to, byte, extent, atOnce);
}
hipError_t hipMemset3DAsync(hipPitchedPtr to, int byte, hipExtent extent, hipStream_t stream) {
  return fillSlices(to, byte, extent, {stream});
}
