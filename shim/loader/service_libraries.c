#include "service_libraries.h"

#include "base/process.h"

#include <string.h>

static const struct {
    char stem[24];
    char symbol[28];
} libraries[] = {
    {"libcuda", "cuInit"},          {"libmpi", "ompi_mpi_comm_world"},
    {"libopen-pal", "opal_init"},   {"libopen-rte", "orte_init"},
    {"libpmix", "PMIx_Init"},       {"libucm", "ucm_set_event_handler"},
    {"libucp", "ucp_init_version"}, {"libucs", "ucs_status_string"},
    {"libuct", "uct_md_open"},
};

/* A plugin module is linked to the library that loads it. */
static const struct {
    char stem[24];
    char dependency_stem[16];
} modules[] = {
    {"mca_*", "libopen-pal"},
    {"mca_*", "libmpi"},
    {"mca_*", "libpmix"},
    {"pmix_mca_*", "libpmix"},
    {"libmca_common_*", "libopen-pal"},
    {"libmca_common_*", "libmpi"},
    {"libucm_*", "libucm"},
    {"libucs_*", "libucs"},
    {"libuct_*", "libucs"},
    {"libuct_*", "libuct"},
};

static bool has_dependency(const struct object *object, const char *stem)
{
    const char *strings = object_get_address(object, DT_STRTAB);

    for (const Elf64_Dyn *entry = object->dynamic; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED && soname_has_stem(strings + entry->d_un.d_val, stem))
            return true;
    return false;
}

/* A build's variant follows the stem, as in libopenblas64_p-r0-0cf96a72.3.23.so. */
static bool is_blas_soname(const char *soname)
{
    static const char stems[][24] = {"libopenblas",       "libopenblas_pthreads",
                                     "libscipy_openblas", "libblas",
                                     "libcblas",          "liblapack"};

    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        size_t length = strlen(stems[i]);

        if (strncmp(soname, stems[i], length) != 0)
            continue;

        const char *suffix = soname + length + strspn(soname + length, "46_op");

        if (soname_has_stem(suffix, "") || soname_has_stem(suffix, "-r0*"))
            return true;
    }
    return false;
}

static bool exports_openblas(const struct object *object)
{
    static const char symbols[][32] = {"openblas_get_config", "openblas_get_config64_",
                                       "scipy_openblas_get_config", "scipy_openblas_get_config64_"};

    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (object_find_export(object, symbols[i]))
            return true;
    return false;
}

/* The driver's components share no symbol. Each has a version in its DT_SONAME. */
static bool is_driver_component(const char *soname)
{
    return soname_has_stem(soname, "libnvidia-*") && strstr(soname, ".so.");
}

bool is_service_library(const struct object *object)
{
    const char *soname = object_get_soname(object);

    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (soname_has_stem(soname, libraries[i].stem))
            return object_find_export(object, libraries[i].symbol);
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        if (soname_has_stem(soname, modules[i].stem) &&
            has_dependency(object, modules[i].dependency_stem))
            return true;
    return is_driver_component(soname) || (is_blas_soname(soname) && exports_openblas(object));
}

bool is_service_library_address(uintptr_t address)
{
    struct object object = object_find(address);

    return is_service_library(&object);
}
