struct Node { Node *next; float *data; };
int main() {
  Node *head = nullptr;
  for (int i = 0; i < 5; i++) {
    Node *node;
    cudaMallocManaged(&node, sizeof(Node));
    cudaMalloc(&node->data, 128);
    node->next = head;
    head = node;
  }
  while (head) {
    Node *next = head->next;
    cudaFree(head->data);
    cudaFree(head);
    head = next;
  }
}
