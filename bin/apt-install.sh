# Installs Debian packages, as root, without the system-wide servers that they would set going.
set -eu
export DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1

no_cluster=/etc/postgresql-common/createcluster.d/shelflist.conf
nats_is_masked=false

restore() {
    rm -f "$no_cluster"
    if $nats_is_masked; then
        systemctl --quiet unmask --runtime nats-server.service
        systemctl --quiet disable nats-server.service || true
    fi
}
trap restore EXIT
trap 'exit 1' HUP INT TERM

for package; do
    case $package in
    postgresql)
        mkdir -p "${no_cluster%/*}"
        echo 'create_main_cluster = false' >"$no_cluster"
        ;;
    nats-server)
        # A unit of that name that is already there is someone's own, and is left as it is.
        if [ -d /run/systemd/system ] && ! systemctl cat nats-server.service >/dev/null 2>&1; then
            systemctl --quiet mask --runtime nats-server.service
            nats_is_masked=true
        fi
        ;;
    esac
done

install() {
    apt-get install -qq --no-install-recommends --no-upgrade --no-remove \
        -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 "$@"
}

# The package lists are absent on a fresh machine, and may be stale on any other.
install "$@" 2>/dev/null || {
    apt-get update -qq || true
    install "$@"
}
