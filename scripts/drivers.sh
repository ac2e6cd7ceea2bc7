# shellcheck shell=bash
# Vulkan drivers to test on, none of which needs a GPU. Each is unpacked into the user's cache folder on
# first use, and the system's own drivers stay as they are.
#
# A use_ function sets the variables that make the Vulkan loader take that driver. Call it in a subshell:
#
#     (source scripts/drivers.sh && use_swiftshader && cargo run -- devices)

cache=${XDG_CACHE_HOME:-$HOME/.cache}/snowcity

# install_once NAME COMMAND [ARGUMENT]...
# Has COMMAND fill the folder $cache/NAME, which it gets as its first argument. The file `complete` is
# written last and holds the command, so an interrupted install or a changed command starts afresh.
install_once() {
    local folder=$cache/$1 command=("${@:2}")
    mkdir -p "$cache"
    (
        flock 9 # A second run waits for the first.
        [[ $(cat "$folder/complete" 2>/dev/null) != "${command[*]}" ]] || exit 0
        echo "Installing $1 into $cache" >&2
        rm -rf "$folder"
        if ! "${command[0]}" "$folder" "${command[@]:1}" >&2; then
            echo "Could not install $1; the reason is above." >&2
            exit 1
        fi
        echo "${command[*]}" >"$folder/complete"
    ) 9>"$folder.lock"
}

from_conda_forge() {
    micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$@"
}

# from_debian FOLDER PACKAGE...
# Unpacks the packages without installing them, from backports where that has them. apt gets sources and
# lists of its own, so this needs no root, and the system never hears of backports.
from_debian() {
    local folder=$1 packages=("${@:2}") release mirror archive
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    # shellcheck disable=SC2016 # apt expands this, not the shell.
    read -r mirror < <(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $release")
    if ! is_debian || [[ -z $mirror ]]; then
        echo "This needs Debian, with its own release among apt's sources."
        return 1
    fi

    local work=$folder/apt
    mkdir -p "$work/lists/partial" || return
    printf 'deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] %s %s main\n' \
        "$mirror" "$release" "$mirror" "$release-backports" >"$work/sources.list"
    local apt=(
        apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o "Dir::State::Lists=$work/lists" -o Dir::State::Status=/dev/null -o "Dir::Cache=$work"
        -o "APT::Sandbox::User=$(id -un)" # apt's own user may not write in a home folder.
    )
    "${apt[@]}" update --error-on=any || return
    (cd "$work" && "${apt[@]}" download --target-release "$release-backports" "${packages[@]}") || return
    for archive in "$work"/*.deb; do
        dpkg --extract "$archive" "$folder" || return
    done
    rm -rf "$work"
}

is_debian() { grep -qsx ID=debian /etc/os-release; }

# Prints the first file below a folder whose name fits a pattern. Paths vary with the processor and the version.
find_file() {
    find "$1" -name "$2" -print -quit | grep . || {
        echo "$1 has no $2. Delete that folder to install it again." >&2
        return 1
    }
}

# A current layer and driver catch faults that Debian's do not.
use_current_lavapipe() {
    local prefix=$cache/current-vulkan
    install_once current-vulkan from_conda_forge mesa-lavapipe vulkan-validation-layers || return
    VK_DRIVER_FILES=$(find_file "$prefix/share/vulkan" 'lvp_icd*.json') || return
    export VK_DRIVER_FILES VK_LAYER_PATH=$prefix/share/vulkan/explicit_layer.d LD_LIBRARY_PATH=$prefix/lib
}

# Chromium's software driver. Like a Mac it has no 64-bit atomics, and its subgroups have 4 threads.
use_swiftshader() {
    install_once swiftshader from_debian chromium-common || return
    VK_DRIVER_FILES=$(find_file "$cache/swiftshader" vk_swiftshader_icd.json) || return
    export VK_DRIVER_FILES
}

# RADV, Mesa's driver for Radeons, on a shim that answers in place of the kernel and a Steam Deck's GPU.
# Pipelines are really compiled, but nothing executes, and whatever is read back is stale.
use_radeon_without_gpu() {
    local prefix=$cache/radeon shim
    install_once radeon from_debian mesa-vulkan-drivers mesa-drm-shim libdrm2 libdrm-amdgpu1 || return
    VK_DRIVER_FILES=$(find_file "$prefix" 'radeon_icd*.json') || return
    shim=$(find_file "$prefix" libamdgpu_noop_drm_shim.so) || return
    export VK_DRIVER_FILES LD_PRELOAD=$shim LD_LIBRARY_PATH=${shim%/*} AMDGPU_GPU_ID=vangogh
}
