import torch
from torch import nn

data = torch.utils.data.TensorDataset(torch.randn(512, 3, 64, 64), torch.randint(0, 10, (512,)))
loader = torch.utils.data.DataLoader(data, batch_size=64, num_workers=2)
model = nn.Sequential(nn.Conv2d(3, 16, 3), nn.BatchNorm2d(16), nn.ReLU(), nn.MaxPool2d(4), nn.Flatten(), nn.Linear(3600, 10))
model.cuda()
optimiser = torch.optim.AdamW(model.parameters())

for images, labels in loader:
    images, labels = images.cuda(), labels.cuda()  # upload
    loss = nn.functional.cross_entropy(model(images), labels)  # forward
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()  # step

# Running out of memory and going on is how some scripts find their batch size.
try:
    torch.empty(1 << 40, device="cuda")
except torch.OutOfMemoryError:
    print("loss", loss.item())
model(images)
