/* The C interface between host/ and a plugin, in the manner of libomptarget's __tgt_rtl_* one.
 * The table of mappings and its counts sit above it; storage, transfers, globals and launches
 * below.
 *
 * A function that returns int32_t gives 0 for success unless it says otherwise. After a failure,
 * __tgt_rtl_last_error describes it. Any thread may call any function, but a queue has one user at
 * a time, apart from __tgt_rtl_synchronize. Devices are numbered from 0 within the plugin. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TGT_RTL_API __attribute__((visibility("default")))

enum { TGT_RTL_VERSION = 7 };

typedef struct tgt_rtl_image tgt_rtl_image;   /* An image loaded on one device. */
typedef struct tgt_rtl_kernel tgt_rtl_kernel; /* Lives as long as its image. */
typedef struct tgt_rtl_queue tgt_rtl_queue;   /* Runs work in order; queues overlap. */
typedef struct tgt_rtl_event tgt_rtl_event;   /* A fixed point in a queue's work. */
typedef uint64_t tgt_rtl_ticket; /* The same, for the queue's user alone. Later ones are larger. */

typedef enum { TGT_RTL_MEMORY_DEVICE, TGT_RTL_MEMORY_HOST, TGT_RTL_MEMORY_SHARED } tgt_rtl_memory;

typedef struct {
  const char *name;
  const char *platform;
  const char *backend; /* "opencl", "level_zero", "cuda" or "amd". */
  const char *uid;
  uint64_t memory_bytes;
  uint64_t local_memory_bytes;
  uint32_t compute_units;
  uint32_t max_threads;
  uint32_t pci_vendor;
  int32_t is_gpu;
  int32_t reaches_host_memory; /* Kernels can use any host pointer. */
  /* A submit of up to this size is done with the host's memory when it returns. */
  uint64_t bytes_taken_at_once;
  /* As the settings have them. */
  uint64_t stack_bytes;
  uint64_t printf_bytes;
  uint64_t heap_bytes;
} tgt_rtl_device_info;

typedef struct {
  const uint64_t *arguments; /* Without clang's implicit first one. */
  uint32_t argument_count;
  uint32_t teams[3];   /* 0: unspecified. A region without `teams` passes 1. */
  uint32_t threads[3]; /* 0: unspecified. */
  uint32_t dynamic_team_bytes;
  uint64_t trip_count;   /* 0: unknown. */
  int32_t device_number; /* As OpenMP numbers it. */
  int32_t device_count;
  int32_t cancellation;
  /* Other launches may well follow at once. This one may then be held back to go with them, until
   * the queue's next other command, ticket, event or wait. */
  int32_t is_in_loop;
  /* Set by the plugin: what it launched. */
  uint32_t granted_teams;
  uint32_t granted_threads;
  float share_of_device; /* Only while profiling: how much of it the launch can keep busy, to 1. */
} tgt_rtl_launch;

/* What a profile shows of a kernel. The texts last as long as it does, and may be empty. */
typedef struct {
  const char *plan;
  const char *missed_plan; /* What kept it from a much faster one. */
  int32_t registers;       /* These two are of one thread, and -1 if the driver does not tell. */
  int32_t spill_bytes;
} tgt_rtl_kernel_description;

/* A signal that a kernel's code has raised on a CPU. */
typedef struct {
  tgt_rtl_kernel *kernel;
  int32_t signal;
  int32_t has_address; /* Of the memory that it touched. */
  uint64_t address;
} tgt_rtl_crash;

/* What a launch that gets exactly the sizes that it asks for must know of its kernel. */
typedef struct {
  /* The size of each parameter in the source. One starts on a word of the launch's arguments. */
  const uint32_t *parameter_bytes;
  uint32_t parameter_count;
  uint32_t max_threads;
  uint32_t resident_threads; /* How many of them one compute unit keeps in flight. */
  uint64_t static_team_bytes;
  uint64_t max_dynamic_team_bytes;
} tgt_rtl_kernel_info;

/* Tells which of an image's variables are one variable on the host, across libraries. Those with
 * the same name and the same identity, other than 0, get one copy on a device. */
typedef struct {
  uint64_t (*identify)(const void *context, const char *name);
  const void *context;
} tgt_rtl_host_variables;

/* The driver's own objects, for `interop`. Null where the API has no such thing. */
typedef struct {
  void *platform;
  void *device;
  void *context;
  void *queue;
} tgt_rtl_native_handles;

/* When an operation ran, in nanoseconds of CLOCK_MONOTONIC. A kernel's length is the time
 * between events on either side of it, and leaves out its build. */
typedef struct {
  uint64_t start;
  uint64_t end;
} tgt_rtl_timing;

TGT_RTL_API int32_t __tgt_rtl_version(void); /* Returns TGT_RTL_VERSION. */
/* Of this thread's last failure: names the call, the device and the remedy. */
TGT_RTL_API const char *__tgt_rtl_last_error(void);

/* Finds the devices, once; a device is opened at its first use. Never calls libomp. Fails on a bad
 * setting, but not for want of devices. */
TGT_RTL_API int32_t __tgt_rtl_init_plugin(int32_t *device_count);
/* One line for each driver or device passed over, with reason and remedy; null past the last. */
TGT_RTL_API const char *__tgt_rtl_skipped_driver(int32_t index);
TGT_RTL_API int32_t __tgt_rtl_get_device_info(int32_t device, tgt_rtl_device_info *info);

/* Returns 1 if the image is meant for this plugin, even if damaged, else 0. Needs no init. */
TGT_RTL_API int32_t __tgt_rtl_is_plugin_binary(const void *start, uint64_t size);
/* Lets a debugger that is attached know the image's kernels before they run. Needs no init. */
TGT_RTL_API void __tgt_rtl_announce_binary(const void *start, uint64_t size);
/* The capabilities and extensions that a SPIR-V module declares, joined by spaces. The text lasts
 * until this thread's next call. Needs no init. */
TGT_RTL_API int32_t __tgt_rtl_get_module_needs(const void *spirv, uint64_t size,
                                               const char **needs);
/* Validates the image, creates its globals and runs its constructors. */
TGT_RTL_API int32_t __tgt_rtl_load_binary(int32_t device, const void *start, uint64_t size,
                                          int32_t device_number, int32_t device_count,
                                          tgt_rtl_image **image);
/* The same, for an image that may have variables in common with others. */
TGT_RTL_API int32_t __tgt_rtl_load_shared_binary(int32_t device, const void *start, uint64_t size,
                                                 int32_t device_number, int32_t device_count,
                                                 const tgt_rtl_host_variables *variables,
                                                 tgt_rtl_image **image);
/* Runs its destructors and frees it. */
TGT_RTL_API int32_t __tgt_rtl_unload_binary(tgt_rtl_image *image);
TGT_RTL_API int32_t __tgt_rtl_get_global(tgt_rtl_image *image, const char *name, void **address,
                                         uint64_t *size);
/* Cheap: a kernel is built at its first launch. */
TGT_RTL_API int32_t __tgt_rtl_get_function(tgt_rtl_image *image, const char *name,
                                           tgt_rtl_kernel **kernel);
/* Does that build now. */
TGT_RTL_API int32_t __tgt_rtl_build_kernel(tgt_rtl_kernel *kernel);
/* For a kernel that is built. */
TGT_RTL_API void __tgt_rtl_get_kernel_info(tgt_rtl_kernel *kernel, tgt_rtl_kernel_info *info);
TGT_RTL_API void __tgt_rtl_describe_kernel(tgt_rtl_kernel *kernel,
                                           tgt_rtl_kernel_description *description);
/* A bit for each argument whose data the kernel touches so seldom that a few bytes of it are better
 * given in TGT_RTL_MEMORY_HOST than copied. */
TGT_RTL_API uint64_t __tgt_rtl_get_host_arguments(tgt_rtl_kernel *kernel);
/* For a kernel that is built. Returns 1 if it can print, stop with a message or ask the time. */
TGT_RTL_API int32_t __tgt_rtl_talks_to_host(tgt_rtl_kernel *kernel);
/* For a kernel that is built. Returns 1 if it surely touches only the plugin's own memory and what
 * some of its arguments point into, and gives a bit for each of those. Else 0. */
TGT_RTL_API int32_t __tgt_rtl_get_address_arguments(tgt_rtl_kernel *kernel, uint64_t *arguments);
/* For a kernel that is built. A bit for each argument that it surely only loads through. */
TGT_RTL_API uint64_t __tgt_rtl_get_read_only_arguments(tgt_rtl_kernel *kernel);

/* Blocks are 64-byte aligned. Delete one only after the work that uses it has been waited for. */
TGT_RTL_API int32_t __tgt_rtl_data_alloc(int32_t device, uint64_t size, tgt_rtl_memory kind,
                                         void **address);
TGT_RTL_API int32_t __tgt_rtl_data_delete(int32_t device, void *address, tgt_rtl_memory kind);
/* Returns 1 if the address lies in the plugin's TGT_RTL_MEMORY_DEVICE, else 0. */
TGT_RTL_API int32_t __tgt_rtl_is_device_memory(int32_t device, const void *address);
TGT_RTL_API int32_t __tgt_rtl_data_lock(int32_t device, void *host, uint64_t size);
TGT_RTL_API int32_t __tgt_rtl_data_unlock(int32_t device, void *host);

/* Queues are pooled, so taking one for each construct is cheap; one can also be kept for good.
 * Release one only after all its work has been waited for. */
TGT_RTL_API int32_t __tgt_rtl_acquire_queue(int32_t device, tgt_rtl_queue **queue);
/* One whose events tell the time. On some drivers its launches are slower. */
TGT_RTL_API int32_t __tgt_rtl_acquire_timed_queue(int32_t device, tgt_rtl_queue **queue);
TGT_RTL_API void __tgt_rtl_release_queue(tgt_rtl_queue *queue);
TGT_RTL_API int32_t __tgt_rtl_get_native_handles(tgt_rtl_queue *queue,
                                                 tgt_rtl_native_handles *handles);

/* Until the work has been waited for, the host memory given to these calls must stay valid and
 * untouched, and a kernel's image loaded. Any of them may itself wait for earlier work. */
TGT_RTL_API int32_t __tgt_rtl_data_submit(tgt_rtl_queue *queue, void *to, const void *host,
                                          uint64_t size);
TGT_RTL_API int32_t __tgt_rtl_data_retrieve(tgt_rtl_queue *queue, void *host, const void *from,
                                            uint64_t size);
/* Within the queue's device. */
TGT_RTL_API int32_t __tgt_rtl_data_copy(tgt_rtl_queue *queue, void *to, const void *from,
                                        uint64_t size);
TGT_RTL_API int32_t __tgt_rtl_data_fill(tgt_rtl_queue *queue, void *to, uint8_t byte,
                                        uint64_t size);
TGT_RTL_API int32_t __tgt_rtl_launch_kernel(tgt_rtl_queue *queue, tgt_rtl_kernel *kernel,
                                            tgt_rtl_launch *launch);
/* Deletes a block of the queue's device once the queue's work so far is done. */
TGT_RTL_API int32_t __tgt_rtl_data_delete_when_done(tgt_rtl_queue *queue, void *address,
                                                    tgt_rtl_memory kind);

/* Waiting. Each call that finds work done also delivers its retrievals, prints what its kernels
 * printed, in their order, and fails, once, for the first of them that stopped. The kernels after
 * that one have run too. */

/* Waits for all of the queue's work. This is the cheapest way, since it needs no driver event. */
TGT_RTL_API int32_t __tgt_rtl_synchronize(tgt_rtl_queue *queue);

/* The ticket stands for the queue's work so far, which now starts if it has not. */
TGT_RTL_API int32_t __tgt_rtl_get_ticket(tgt_rtl_queue *queue, tgt_rtl_ticket *ticket);
TGT_RTL_API int32_t __tgt_rtl_poll_ticket(tgt_rtl_queue *queue, tgt_rtl_ticket ticket,
                                          int32_t *done);
TGT_RTL_API int32_t __tgt_rtl_wait_for_ticket(tgt_rtl_queue *queue, tgt_rtl_ticket ticket);

/* Any thread may use an event, while the queue is in use or after its release. A poll says "not
 * done" while another thread is in a call on the event's queue. */
TGT_RTL_API int32_t __tgt_rtl_record_event(tgt_rtl_queue *queue, tgt_rtl_event **event);
TGT_RTL_API int32_t __tgt_rtl_poll_event(tgt_rtl_event *event, int32_t *done);
TGT_RTL_API int32_t __tgt_rtl_wait_for_event(tgt_rtl_event *event);
/* The queue's later work starts after the event. The host waits only if the event is another
 * device's, or comes after a small retrieval that had not been waited for. */
TGT_RTL_API int32_t __tgt_rtl_follow_event(tgt_rtl_queue *queue, tgt_rtl_event *event);
/* Waits for both. They come from timed queues of one device, and `start` is not the later one. */
TGT_RTL_API int32_t __tgt_rtl_get_elapsed_time(tgt_rtl_event *start, tgt_rtl_event *end,
                                               uint64_t *nanoseconds);
/* It need not be done. */
TGT_RTL_API void __tgt_rtl_release_event(tgt_rtl_event *event);

/* Call it before the first kernel is built. `report` runs for the process's first crash, in a
 * signal handler on the thread that crashed. The signal then goes where it would have gone. */
TGT_RTL_API void __tgt_rtl_watch_crashes(void (*report)(const tgt_rtl_crash *));
/* For `report`. Returns 1 if that parameter is a pointer whose value in the kernel's latest launch
 * is known, and gives it. Else 0. */
TGT_RTL_API int32_t __tgt_rtl_get_latest_pointer(tgt_rtl_kernel *kernel, uint32_t parameter,
                                                 uint64_t *value);

/* Call it before the first queue is acquired or image loaded. From then on each submit, retrieve,
 * copy, fill and launch has finished when its call returns, and get_timing describes the queue's
 * latest one. A queue still needs its synchronize. */
TGT_RTL_API void __tgt_rtl_enable_profiling(void);
TGT_RTL_API void __tgt_rtl_get_timing(tgt_rtl_queue *queue, tgt_rtl_timing *timing);

#ifdef __cplusplus
}
#endif
