// Sends a folder's paths along, leaves its pictures behind, and refuses too much before any of it travels.
const uploadForm = document.getElementById("upload");
const DATA_FILE = /\.(csv|tsv|tab|txt|json|jsonl|ndjson|js|xlsx|parquet|xml|rss|rdf|atom|gz|bz2|xz|zst|zip|tar|tgz)$/i;
// A platform's archive also holds private messages, which should not leave the owner's machine.
const ARCHIVE_FILE = new RegExp(`^(${uploadForm.dataset.archiveFiles})$`, "i");
const isPrivate = (name) => /\.js$/i.test(name) && !ARCHIVE_FILE.test(name);

uploadForm.addEventListener("submit", (event) => {
  const { files, folder, paths } = uploadForm.elements;
  const wanted = [...folder.files].filter((file) => DATA_FILE.test(file.name) && !isPrivate(file.name));
  const all = [...files.files, ...wanted];
  const { maxBytes, maxFiles } = uploadForm.dataset;
  let refusal = "";
  const bytes = all.reduce((size, file) => size + file.size, 0);
  if (!all.length && folder.files.length) refusal = gettext("That folder holds no table or JSON file.");
  else if (!all.length) refusal = gettext("Choose a file first.");
  else if (all.length > maxFiles) refusal = gettext("That is too many files. Zip the folder, and upload the zip.");
  else if (bytes > maxBytes) refusal = gettext("That is too large. Compress it first.");
  document.getElementById("upload-state").textContent = refusal || gettext("Uploading…");
  if (refusal) return event.preventDefault();

  paths.value = JSON.stringify(wanted.map((file) => file.webkitRelativePath));
  if (wanted.length < folder.files.length) {
    const kept = new DataTransfer();
    wanted.forEach((file) => kept.items.add(file));
    folder.files = kept.files;
  }
});
