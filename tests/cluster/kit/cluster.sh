#!/bin/bash
# A real Kubernetes for tests, with no internet, no registry and no power over the machine.
#   cluster.sh tools TOOLS CLAUDE   fill TOOLS with the programs and the images, unless it has them
#   cluster.sh up TOOLS DIR         start two nodes, with their state in DIR
#   cluster.sh run TOOLS DIR CMD... run CMD on the cluster's network, which reaches nothing else
#   cluster.sh enter TOOLS DIR CMD... the same, as the root of the cluster's user namespace
#   cluster.sh down TOOLS DIR       end all of it and delete its state
# Call it as root, which only unpacks files, writes the id maps and enters. The cluster runs in new
# namespaces under ids that are nobody's on the machine, which must be able to reach both folders.
# The API server, and any server that pods must reach, is at 10.88.0.1. The images are
# localhost/pod:test (busybox and git) and localhost/pod:claude. The kubeconfig has two contexts:
# admin, and dev, which has no rights until it is given some.
set -euo pipefail; umask 022
verb=${1:?tools, up, run, enter or down} T=$(realpath -m "${2:?tools}") D=$(realpath -m "${3:?directory}")
shift 3
SELF=$(realpath "$0") S=$D/state BASE=1900100000 NODES=2 IP=10.88.0.1 IMAGE=localhost/pod:test
ENV=(env -i "PATH=$T/k8s/bin:$T/deb/usr/bin:$T/deb/bin:/usr/sbin:/usr/bin:/sbin:/bin"
  "HOME=$S" "KUBECONFIG=$S/kubeconfig")

await() { local end=$((SECONDS + 300)); until "$@" &>/dev/null; do
  ((SECONDS < end)) || { echo "timed out: $* (see $S/log)" >&2; exit 1; }; sleep 0.5; done; }
start() { "${@:2}" &>"$S/log/$1" & }
# Prints the host pid of the cluster's pid 1, if it is alive and really is this cluster's.
init() { local p; p=$(pgrep -P "$(cat "$D/pid" 2>/dev/null)" 2>/dev/null) &&
  grep -qzxF "$D" "/proc/$p/cmdline" && echo "$p"; }
# Guards the verbs that mount and route, so that they never run as the machine's root.
confined() { awk '$1 == 0 && $2 > 0 {ok = 1} END {exit !ok}' /proc/self/uid_map; }

programs() { # Unpacked, not installed, so no service starts.
  rm -rf "$T/k8s" "$T/deb"; mkdir -p "$T/deb"; cd "$T/deb"
  micromamba create -qy -p "$T/k8s" --override-channels -c conda-forge \
    kubernetes-{server,node,client}=1.34 etcd cni-plugins
  apt-get -qq download containerd runc busybox-static iproute2 2>/dev/null ||
    { apt-get -qq update; apt-get -qq download containerd runc busybox-static iproute2; }
  for f in *.deb; do dpkg -x "$f" .; rm "$f"; done
  touch "$T/has-programs"
}
# Copies programs, with their libraries, into the image's root.
add() { for p; do cp "$p" root/bin; cp -L --parents $(ldd "$p" | grep -o '/[^ ]*') root; done; }
# Writes the image's root in the format of `docker save`.
save() {
  tar -C root -cf layer.tar .
  echo '{"architecture":"'"$(dpkg --print-architecture)"'","os":"linux",
    "config":{"Env":["PATH=/bin"],"Cmd":["sleep","2147483647"]},
    "rootfs":{"type":"layers","diff_ids":["sha256:'"$(sha256sum <layer.tar | cut -c-64)"'"]}}' >config.json
  echo '[{"Config":"config.json","RepoTags":["localhost/pod:'"$1"'"],"Layers":["layer.tar"]}]' >manifest.json
  tar -cf "$T/$1.tar" manifest.json config.json layer.tar
}
images() {
  rm -rf "$T/image"; mkdir -p "$T"/image/root/{bin,etc,tmp}; cd "$T/image"; chmod 1777 root/tmp
  cp "$T/deb/bin/busybox" root/bin; add /usr/bin/git
  for a in $(root/bin/busybox --list | grep -vx busybox); do ln -s busybox "root/bin/$a"; done
  save test # It is the pause image too.
  add "$1" /bin/bash /bin/dash; ln -sf dash root/bin/sh # So that a second shell runs our scripts.
  save claude
  cd "$T"; rm -rf image; echo "$1" >has-images
}

case $verb in
tools)
  [ -e "$T/has-programs" ] || programs
  [ "$(cat "$T/has-images" 2>/dev/null)" = "$D" ] || images "$D" ;;
up)
  if init >/dev/null; then echo "already up" >&2; exit 1; fi
  rm -rf "$S"; mkdir -p "$S/log"; cp "$SELF" "$S/cluster.sh"; chown -R "$BASE:$BASE" "$S"; cd "$S"
  # Drop root first, then make the user namespace, wait for its map, and make the others from it.
  setsid setpriv --reuid "$BASE" --regid "$BASE" --clear-groups "${ENV[@]}" unshare --user sh -c '
    until grep -q . /proc/self/gid_map; do sleep 0.1; done
    exec unshare --mount --net --pid --ipc --uts --cgroup --fork --kill-child --mount-proc "$@"' \
    - bash "$S/cluster.sh" _control "$T" "$D" </dev/null &>log/init &
  pid=$!; echo $pid >"$D/pid"; trap 'kill -9 $pid' EXIT
  await sh -c "! grep -q . /proc/$pid/uid_map"
  for map in uid_map gid_map; do echo "0 $BASE 65536" >"/proc/$pid/$map"; done
  await sh -c "test -e ready || ! kill -0 $pid"; trap - EXIT
  [ -e ready ] || { cat log/init >&2; exit 1; } ;;
run | enter)
  pid=$(init) || { echo "not up" >&2; exit 1; }
  namespaces=(--net); [ "$verb" = run ] || namespaces+=(--user)
  exec nsenter -t "$pid" "${namespaces[@]}" env "TEST_KUBECTL=$T/k8s/bin/kubectl" "TEST_KUBECONFIG=$S/kubeconfig" "$@" ;;
down) # When pid 1 dies the kernel ends every process inside, and the mounts and links go too.
  if pid=$(init); then kill -9 "$pid"; await test ! -e "/proc/$pid"; fi
  if [ -f "$S/cluster.sh" ]; then rm -rf "$S" "$D/pid"; fi ;;

_control)
  confined; mount -t tmpfs tmpfs /run
  echo 1 >/proc/sys/net/ipv4/ip_forward # Of this network namespace only: pod to pod across nodes.
  ip link set lo up; ip link add lan type bridge; ip addr add $IP/24 dev lan; ip link set lan up
  openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:$IP
  admin=$(openssl rand -hex 16) dev=$(openssl rand -hex 16)
  printf '%s\n' "$admin,admin,admin,system:masters" "$dev,dev,dev" >tokens
  cat >kubeconfig <<EOF
---
{apiVersion: v1, kind: Config, current-context: admin,
 clusters: [{name: test, cluster: {server: "https://$IP:6443", certificate-authority: "$S/cert"}}],
 users: [{name: admin, user: {token: "$admin"}}, {name: dev, user: {token: "$dev"}}],
 contexts: [{name: admin, context: {cluster: test, user: admin}}, {name: dev, context: {cluster: test, user: dev}}]}
EOF
  start etcd etcd --data-dir etcd --unsafe-no-fsync
  start apiserver kube-apiserver --etcd-servers http://127.0.0.1:2379 --bind-address $IP --advertise-address $IP \
    --tls-cert-file cert --tls-private-key-file key --token-auth-file tokens --authorization-mode RBAC \
    --service-account-key-file key --service-account-signing-key-file key --service-account-issuer test \
    --service-cluster-ip-range 10.89.0.0/24 --kubelet-preferred-address-types InternalIP
  await kubectl get --raw /readyz
  common=(--kubeconfig kubeconfig --leader-elect=false --secure-port 0)
  start controllers kube-controller-manager "${common[@]}" --root-ca-file cert --flex-volume-plugin-dir /run/flex
  start scheduler kube-scheduler "${common[@]}"
  for n in $(seq "$NODES"); do # Each node has its own network, mounts and host name.
    start "node$n" unshare --net --mount --uts bash "$0" _node "$T" "$D" "$n"
    await test -d "node$n"
    ip link add "node$n" type veth peer name eth0 netns $!; ip link set "node$n" master lan up
    ip route add "10.88.$n.0/24" via "10.88.0.1$n"
  done
  for n in $(seq "$NODES"); do await kubectl wait --for condition=Ready "node/node$n"; done
  await kubectl get serviceaccount default
  await sh -c '! kubectl get nodes -o jsonpath={..taints} | grep .'
  touch ready; wait ;;
_node)
  confined; n=$1; mkdir -p "node$n"/{lib,log,cni}; cd "node$n"; hostname "node$n"
  mount -t tmpfs tmpfs /run; mount --bind lib /var/lib; mount --bind log /var/log
  await ip link set eth0 up; ip link set lo up
  ip addr add "10.88.0.1$n/24" dev eth0; ip route add default via $IP
  mount --make-rshared / # Among this node's own mounts only.
  echo '{"cniVersion":"1.0.0","name":"pods","plugins":[{"type":"bridge","isDefaultGateway":true,
    "ipam":{"type":"host-local","subnet":"10.88.'"$n"'.0/24"}}]}' >cni/pods.conflist
  cat >containerd.toml <<EOF
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "$IMAGE"
disable_cgroup = true
disable_apparmor = true
disable_hugetlb_controller = true
restrict_oom_score_adj = true
cni = {bin_dir = "$T/k8s/lib/cni", conf_dir = "$PWD/cni"}
EOF
  cat >kubelet.yaml <<EOF
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
featureGates: {KubeletInUserNamespace: true}
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
makeIPTablesUtilChains: false
resolvConf: ""
volumePluginDir: /run/flex
evictionHard: {memory.available: "0%"}
imageGCHighThresholdPercent: 100 # The image cannot be pulled again.
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
EOF
  start "containerd$n" containerd --config containerd.toml
  await ctr version; for i in test claude; do ctr -n k8s.io images import "$T/$i.tar"; done
  start "kubelet$n" kubelet --config kubelet.yaml --kubeconfig "$KUBECONFIG" --node-ip "10.88.0.1$n"
  wait ;;
*) echo "tools, up, run, enter or down" >&2; exit 2 ;;
esac
