// Each back end describes itself and hands out its objects.
// RUN: %offload-cc %s -o %t
// RUN: %run %t %if level-zero || intel-gpu %{ level_zero %} %if cuda %{ cuda_driver %} \
// RUN:   %if amd-gpu %{ hip %} %if pocl || intel-cpu %{ opencl %}
#include "check.h"

#include <omp.h>
#include <string.h>

int main(int argc, char **argv) {
  CHECK(argc == 2);
  omp_interop_t object = omp_interop_none;
  int status = 0;
  CHECK(omp_get_interop_int(object, omp_ipr_fr_id, &status) == 0 && status == omp_irc_empty);
#pragma omp interop init(targetsync : object)
  CHECK(strcmp(omp_get_interop_str(object, omp_ipr_fr_name, &status), argv[1]) == 0);
  CHECK(omp_get_interop_int(object, omp_ipr_device_num, &status) == 0 && status == omp_irc_success);
  CHECK(omp_get_interop_ptr(object, omp_ipr_device_context, NULL) != NULL);
  CHECK(omp_get_interop_ptr(object, omp_ipr_targetsync, NULL) != NULL);
  CHECK(strcmp(omp_get_interop_name(object, omp_ipr_targetsync), "targetsync") == 0);
  CHECK(omp_get_interop_type_desc(object, omp_ipr_device) != NULL);

  CHECK(omp_get_interop_ptr(object, omp_ipr_fr_id, &status) == NULL && status == omp_irc_type_int);
  CHECK(strcmp(omp_get_interop_rc_desc(object, status), "the property is an integer") == 0);
  omp_get_interop_int(object, omp_get_num_interop_properties(object), &status);
  CHECK(status == omp_irc_out_of_range);
#pragma omp interop use(object)
#pragma omp interop destroy(object)
  CHECK(object == omp_interop_none);
}
