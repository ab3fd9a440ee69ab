#include <elf.h>
#include <endian.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "probe.h"

/* As much as the kernel reads to choose an interpreter, and room for a terminator. */
union start {
    Elf64_Ehdr elf;
    char text[256 + 1];
};

static const char *architecture_of(const Elf64_Ehdr *elf)
{
    switch (elf->e_ident[EI_DATA] == ELFDATA2MSB ? be16toh(elf->e_machine) : elf->e_machine) {
    case EM_386:
    case EM_X86_64:
        return "32-bit x86";
    case EM_ARM:
        return "32-bit Arm";
    case EM_AARCH64:
        return "AArch64";
    case EM_PPC64:
        return "POWER";
    case EM_RISCV:
        return "RISC-V";
    default:
        return "another architecture";
    }
}

static bool read_at(int file, void *buffer, size_t size, Elf64_Off offset)
{
    return pread(file, buffer, size, (off_t)offset) == (ssize_t)size;
}

static bool print_linking(int file, const Elf64_Ehdr *elf)
{
    for (size_t i = 0; i < elf->e_phnum; i++) {
        Elf64_Phdr segment;
        char loader[PATH_MAX] = "";

        if (!read_at(file, &segment, sizeof segment, elf->e_phoff + i * sizeof segment))
            return false;
        if (segment.p_type != PT_INTERP)
            continue;
        if (segment.p_filesz >= sizeof loader ||
            !read_at(file, loader, segment.p_filesz, segment.p_offset))
            return false;
        printf("dynamic %s\n", loader);
        return true;
    }
    if (elf->e_phnum)
        puts("static");
    return elf->e_phnum;
}

static bool print_format(int file)
{
    union start start = {.text = ""};
    ssize_t size = read(file, start.text, sizeof start.text - 1);

    if (strncmp(start.text, "#!", 2) == 0) {
        printf("script %.*s\n", (int)strcspn(start.text + 2, "\n"), start.text + 2);
        return true;
    }
    if (size < (ssize_t)sizeof start.elf || memcmp(start.text, ELFMAG, SELFMAG) != 0)
        return false;
    if (start.elf.e_machine == EM_X86_64 && start.elf.e_ident[EI_CLASS] == ELFCLASS64)
        return print_linking(file, &start.elf);
    printf("foreign %s\n", architecture_of(&start.elf));
    return true;
}

static void print_privilege(const char *how, bool changes_us)
{
    printf("privileged %s %s\n", how, changes_us ? "you" : "others");
}

/* The loader distrusts LD_PRELOAD only where the exec gives the caller something new. */
static void print_privileges(const char *path)
{
    struct stat status;
    struct statvfs mount;

    if (stat(path, &status) != 0 || statvfs(path, &mount) != 0 || mount.f_flag & ST_NOSUID)
        return;
    if (status.st_mode & S_ISUID)
        print_privilege("setuid", status.st_uid != getuid());
    if (status.st_mode & S_ISGID && status.st_mode & S_IXGRP)
        print_privilege("setgid", status.st_gid != getgid());
    if (getxattr(path, "security.capability", NULL, 0) > 0)
        print_privilege("capabilities", getuid() != 0);
}

void probe_file(const char *path)
{
    int file = open(path, O_RDONLY | O_NONBLOCK);

    if (file < 0) {
        printf("unreadable %m\n");
    } else {
        if (!print_format(file))
            puts("unknown");
        close(file);
    }
    print_privileges(path);
}
