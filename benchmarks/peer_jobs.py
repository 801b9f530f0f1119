"""The peers' side of benchmarks.peers: EmoDB's files to a leave-one-speaker-out UAR, as their users would do it."""

import sys
from pathlib import Path

import numpy as np


def opensmile_features(files: list[Path]) -> np.ndarray:
    import opensmile

    smile = opensmile.Smile(opensmile.FeatureSet.eGeMAPSv02, num_workers=2, multiprocessing=True)
    return smile.process_files(list(map(str, files))).to_numpy()


def transformers_features(files: list[Path]) -> np.ndarray:
    import soundfile
    import torch
    from transformers import WhisperFeatureExtractor, WhisperModel

    extractor, rows = WhisperFeatureExtractor(), []
    encoder = WhisperModel.from_pretrained("openai/whisper-base").encoder
    with torch.inference_mode():
        for file in files:
            inputs = extractor(soundfile.read(file)[0], sampling_rate=16_000, return_tensors="pt").input_features
            rows.append(encoder(inputs).last_hidden_state[0].mean(dim=0).numpy())
    return np.array(rows)


def main(peer: str, folder: Path) -> None:
    from sklearn.metrics import balanced_accuracy_score
    from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    files = sorted(folder.glob("*.wav"))
    emotions, speakers = [file.name[5] for file in files], [file.name[:2] for file in files]
    features = {"opensmile": opensmile_features, "transformers": transformers_features}[peer](files)
    model = make_pipeline(StandardScaler(), SVC(C=10, class_weight="balanced"))
    print(
        balanced_accuracy_score(
            emotions, cross_val_predict(model, features, emotions, groups=speakers, cv=LeaveOneGroupOut())
        )
    )


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
