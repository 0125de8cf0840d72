#include "queue/FortranOutput.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace ompspirv {
namespace {

using fortran::Step;
using Part = FortranOutput::Part;

struct Routines {
#define OMP_SPIRV_ROW(name, ...) std::add_pointer_t<__VA_ARGS__> name;
  OMP_SPIRV_FORTRAN_ROUTINES(OMP_SPIRV_ROW)
#undef OMP_SPIRV_ROW
};

const Routines *findRoutines() {
  return static_cast<const Routines *>(dlsym(RTLD_DEFAULT, fortran::hostRoutinesSymbol));
}

void flush(const Routines &host, int32_t unit) {
  void *statement = host.ioBeginFlush(unit, nullptr, 0);
  host.ioEnableHandlers(statement, true, false, false, false, false);
  host.ioEndIoStatement(statement);
}

void writeItems(const Routines &host, void *statement, Part &items) {
  if (items.number <= 0)
    return;
  const int64_t bytes = std::ssize(items.data) / items.number;
  const struct {
    fortran::DescriptorHeader header;
    fortran::Dimension dimension;
  } descriptor{{.base = items.data.data(), .elementBytes = bytes, .rank = 1, .type = items.type},
               {1, items.number, bytes}};
  host.ioOutputDescriptor(statement, &descriptor);
}

void runStatement(const Routines &host, std::span<Part> parts) {
  const Part &first = parts.front();
  const auto unit = static_cast<int32_t>(first.number);
  if (first.step == Step::Begin) {
    // C's output may be waiting in a buffer of its own.
    std::fflush(stdout);
    void *statement = first.data.empty()
                          ? host.ioBeginExternalListOutput(unit, nullptr, 0)
                          : host.ioBeginExternalFormattedOutput(
                                first.data.data(), first.data.size(), nullptr, unit, nullptr, 0);
    for (Part &part : parts)
      if (part.step == Step::Advance)
        host.ioSetAdvance(statement, part.data.data(), part.data.size());
      else if (part.step == Step::Items)
        writeItems(host, statement, part);
    host.ioEndIoStatement(statement);
  }
  // What a kernel printed must survive an abort.
  flush(host, unit);
}

} // namespace

void FortranOutput::add(std::span<const char> body) {
  fortran::OutputRecord record{};
  if (body.size() < sizeof record)
    return;
  std::memcpy(&record, body.data(), sizeof record);
  body = body.subspan(sizeof record);
  Part part{record, std::string(body.data(), std::min<size_t>(body.size(), record.dataBytes))};
  if (record.step == Step::Stop || record.step == Step::ErrorStop)
    return stops.push_back(std::move(part));
  statements[record.statement].push_back(std::move(part));
  if (record.step != Step::End)
    return;
  if (const Routines *host = findRoutines())
    runStatement(*host, statements[record.statement]);
  else
    std::fputs("omp-spirv: a kernel's Fortran output is lost, since the program's Fortran runtime "
               "is hidden. Open its library with RTLD_GLOBAL\n",
               stderr);
  statements.erase(record.statement);
}

void FortranOutput::stopIfAsked() const {
  const Routines *host = stops.empty() ? nullptr : findRoutines();
  if (host == nullptr)
    return;
  // The runtime closes the program's files and calls `exit`. Our own handlers would wait for the
  // queue that this thread holds, so the process ends before they run.
  on_exit(
      [](int status, void *) {
        std::fflush(nullptr);
        _exit(status);
      },
      nullptr);
  const Part &stop = stops.front();
  const bool isError = stop.step == Step::ErrorStop;
  if (stop.data.empty())
    host->StopStatement(static_cast<int32_t>(stop.number), isError, stop.isQuiet);
  host->StopStatementText(stop.data.data(), stop.data.size(), isError, stop.isQuiet);
}

} // namespace ompspirv
