package protocol

// Operations on the changes that failed snapshot assertions leave.
var (
	SnapshotReview = declare[SnapshotReviewArgs, SnapshotChanges](Spec{Name: "snapshot.review", Group: GroupTools, Local: true,
		Help: "Show each pending snapshot change side by side, to accept, reject or skip; without a terminal, print them"})
	SnapshotAccept = declare[SnapshotSelectionArgs, SnapshotChanges](Spec{Name: "snapshot.accept", Group: GroupTools, Local: true,
		Help: "Replace snapshots with their pending changes"})
	SnapshotReject = declare[SnapshotSelectionArgs, SnapshotChanges](Spec{Name: "snapshot.reject", Group: GroupTools, Local: true,
		Help: "Delete pending snapshot changes"})
)

// SnapshotReviewArgs selects pending changes under the current directory.
type SnapshotReviewArgs struct {
	Names []string `json:"names" arg:"optional" help:"snapshots' names or paths"`
	From  string   `json:"from" min:"1" help:"take the changes from this directory of downloaded results"`
}

// SnapshotSelectionArgs requires either names or All.
type SnapshotSelectionArgs struct {
	SnapshotReviewArgs
	All bool `json:"all" help:"every pending change"`
}

// SnapshotChanges lists the changes that a command processed.
type SnapshotChanges struct {
	Changes []SnapshotChange `json:"changes"`
}

// SnapshotChange is one snapshot's change. Its status is pending, accepted or rejected.
type SnapshotChange struct {
	Diff   string `json:"diff"`
	Path   string `json:"path"`
	Status string `json:"status"`
}
